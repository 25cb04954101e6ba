"""`taploop doctor` proves each model with a real request."""

import pytest

from tests.rig.forked import command
from tests.rig.services import (
    Anthropic,
    Gemini,
    JevServer,
    LlamaCpp,
    Ollama,
    OpenAI,
    OpenRouter,
    Vllm,
    click,
    finish,
)


def reads(request):
    return finish("739" if request.images else "I see no picture")


def doctor(env):
    """With a hosted chooser, so that no local model has to load."""
    with JevServer(lambda _: "Continue") as jev:
        return command("doctor", "-d", "practice", env=jev.env() | env)


def test_each_model_gets_one_small_request_with_an_image_where_a_run_sends_one():
    with OpenRouter([reads], ["Continue"], [lambda request: click(request, 0.7, 0.2)]) as models:
        done = command("doctor", "-d", "practice", "--chooser", "jev", env=models.env())
    assert (done.returncode, done.stdout.count("is ready")) == (0, 3), done.stdout
    [planner], [grounder] = models.chat.requests, models.grounder.requests
    assert planner.images and grounder.images and "739" not in planner.text
    assert models.jev.requests and planner.usage["prompt_tokens"] < 1000


def test_a_good_key_is_not_refused_for_what_the_list_of_models_answers():
    with Anthropic(reads) as server:
        done = doctor(server.env())
    assert done.returncode == 0 and "(estimated)" in done.stdout and "--planner-price" in done.stdout


@pytest.mark.parametrize(
    ("server", "changes", "cause"),
    [
        (Ollama(reads), {"URL": "{0.origin}"}, "ends in /v1"),
        (Ollama(reads), {"MODEL": "absent"}, "the model is unknown there"),
        (Anthropic(reads), {"MODEL": "absent"}, "the model is unknown there"),
        (Gemini(reads), {"MODEL": "absent"}, "the model is unknown there"),
        (Ollama(reads), {"MODEL": ""}, "--planner-model"),
        (Gemini(reads), {"KEY": "wrong"}, "the key was refused (HTTP 400: Please pass"),
        (Ollama(reads, vision=False), {}, "use a model that takes images"),
        (LlamaCpp(reads, vision=False), {}, "the model takes no images"),
        (Vllm(reads, vision=False), {}, "the model takes no images"),
        (OpenAI(reads, vision=False), {}, "the model takes no images"),
    ],
    ids=lambda value: value if isinstance(value, str) else type(value).__name__,
)
def test_a_planner_that_cannot_work_fails_with_its_cause(server, changes, cause):
    with server:
        done = doctor(server.env() | {f"TAPLOOP_PLANNER_{k}": v.format(server) for k, v in changes.items()})
    assert (done.returncode, done.stdout.count("✗")) == (3, 1) and cause in done.stdout, done.stdout


def test_a_grounder_that_points_elsewhere_and_a_chooser_that_is_unknown_fail():
    with OpenRouter([reads], (), [lambda request: click(request, 0.5, 0.9)]) as models:
        flags = "--chooser", "jev", "--chooser-model", "absent"
        done = command("doctor", "-d", "practice", *flags, env=models.env())
    assert done.returncode == 3 and "missed the one target" in done.stdout
    assert "the model is unknown there" in done.stdout and done.stdout.count("✗") == 2
