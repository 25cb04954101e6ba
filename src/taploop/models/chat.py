"""Chat completions, on OpenRouter or any OpenAI-compatible server."""

import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import ValidationError

from taploop.core.background import in_background
from taploop.core.budget import Budget
from taploop.core.usage import ModelRole
from taploop.models.endpoint import Endpoint
from taploop.models.failures import Adapted, BadReply, Failure, Refusal
from taploop.models.images import Picture
from taploop.models.prompts import render
from taploop.models.replies import Lenient
from taploop.models.service import Meter, Service, tokens_in

if TYPE_CHECKING:
    import httpx2
    import openai

T = TypeVar("T")

PATIENCE = 90.0
LONGEST_REPLY = 200_000


@dataclass(frozen=True, slots=True)
class Prompt:
    parts: tuple[str | Picture, ...]
    system: str = ""
    cache: bool = False
    """`system` and the first part are the same in every call of a run."""
    effort: str = ""
    json: bool = True
    stream: bool = False
    temperature: float | None = None
    max_tokens: int = 8192
    """Reasoning included. With no cap, OpenRouter wants credit for the model's longest reply."""


class _Message(Lenient):
    content: str | list[dict[str, Any]] = ""
    reasoning: Any = ""
    reasoning_content: Any = ""

    @property
    def text(self) -> str:
        if isinstance(self.content, str):
            return self.content
        return "".join(str(part.get("text", "")) for part in self.content)


class _Choice(Lenient):
    message: _Message | None = None
    delta: _Message | None = None
    finish_reason: str = ""
    error: Any = None


class _Chunk(Lenient):
    """A whole completion, or one event of a streamed one."""

    choices: tuple[_Choice, ...] = ()
    usage: Any = None
    error: Any = None


class ChatModel:
    """The base of every role that a chat model can play."""

    def __init__(self, role: ModelRole, endpoint: Endpoint, default_model: str) -> None:
        url = endpoint.url.rstrip("/").removesuffix("/chat/completions")
        if endpoint.openrouter and not url.endswith("/v1"):
            url += "/v1"
        self._endpoint = replace(endpoint, url=url, model=endpoint.model or default_model)
        self._service = Service(role, self._endpoint, self._client, PATIENCE)
        self._session = uuid.uuid4().hex
        self._refused: set[str] = set()

    @property
    def endpoint(self) -> str:
        return str(self._service)

    def warm(self) -> None:
        self._service.warm(self._endpoint.url)

    def close(self) -> None:
        self._service.close()

    def _ask(self, prompt: Prompt, read: Callable[[str], T], budget: Budget) -> T:
        [answer] = self._converse(prompt, lambda text: [read(text)], budget)
        return answer

    def _converse(
        self,
        prompt: Prompt,
        read: Callable[[str], Sequence[T]],
        budget: Budget,
        peek: Callable[[str], Sequence[T]] = lambda _: (),
    ) -> Iterator[T]:
        """Yield what `peek` finds in the reply as it grows, then the rest of what `read` finds in the whole.

        Where `read` raises `BadReply`, the model is told why and asked again.
        """
        asked = prompt

        def attempt() -> Iterator[T]:
            nonlocal asked
            early: list[T] = []
            meter = None
            try:
                with self._service.metered(self._body(asked, images=False), budget) as meter:
                    for text in self._growing(asked, meter, budget):
                        for item in peek(text)[len(early) :]:
                            early.append(item)
                            yield item
                    if not meter.reply.strip():
                        raise BadReply("the reply was empty")
                    whole = list(read(meter.reply))
                    for item in early:
                        if item not in whole:
                            raise BadReply("the reply took back what it had begun with")
                        whole.remove(item)
            except BadReply as fault:
                again = render("again", reply=meter and meter.reply, fault=fault)
                asked = replace(prompt, parts=(*prompt.parts, again))
                raise
            except Refusal as refusal:
                if unwanted := self._unwanted_options(asked, refusal):
                    self._refused |= unwanted
                    raise Adapted(f"it does not take {', '.join(sorted(unwanted))}: {refusal}") from None
                raise
            yield from whole  # The call is recorded by now: a run may end on these.

        return self._service.persist(attempt, budget)

    def _growing(self, prompt: Prompt, meter: Meter, budget: Budget) -> Iterator[str]:
        """The reply so far, whenever an object in it may have closed. It arrives while the caller is busy."""
        lengths: SimpleQueue[int] = SimpleQueue()
        receiving = in_background(lambda: self._receive(prompt, meter, lengths.put))
        receiving.add_done_callback(lambda _: lengths.put(0))
        while True:
            with suppress(Empty):
                if not (length := lengths.get(timeout=self._service.glance(meter, budget))):
                    return receiving.result()
                yield meter.reply[:length]

    def _receive(self, prompt: Prompt, meter: Meter, tell: Callable[[int], None]) -> None:
        pictures = sum(part.tokens for part in prompt.parts if isinstance(part, Picture))
        estimate = {"prompt_tokens": tokens_in(self._messages(prompt, images=False)) + pictures}
        meter.reply, written = "", 0
        try:
            for chunk in self._chunks(self._body(prompt, images=True), meter.timeout):
                if meter.ended:
                    return  # The caller has stopped listening.
                meter.heard = time.monotonic()
                choice = chunk.choices[0] if chunk.choices else _Choice()
                message = choice.delta or choice.message or _Message()
                meter.reply += message.text
                written += len(message.text) + len(str(message.reasoning or message.reasoning_content))
                estimate["completion_tokens"] = written // 3
                meter.usage = chunk.usage or meter.usage or (estimate if written else None)
                if chunk.error or choice.error or choice.finish_reason == "error":
                    raise Refusal.within(chunk.error or choice.error)
                if written > LONGEST_REPLY:
                    raise BadReply("the reply did not end")
                if choice.delta and "}" in message.text:
                    tell(len(meter.reply))
        finally:
            meter.ended = meter.ended or time.monotonic()

    def _chunks(self, body: dict[str, Any], timeout: float) -> Iterator[_Chunk]:
        client = self._service.client
        import httpx2
        import openai

        try:
            # The SDK's typed stream would take a plain JSON answer for an empty one.
            response = client.post(
                "/chat/completions",
                cast_to=httpx2.Response,
                body=body,
                stream=True,
                options={"timeout": timeout},
            )
            with closing(response):
                yield from map(_Chunk.model_validate_json, _payloads(response))
        except openai.APIStatusError as error:
            raise Refusal.of(error.response) from None
        except openai.APIConnectionError as error:
            raise self._service.lost(error.__cause__ or error) from None
        except httpx2.HTTPError as error:
            raise self._service.lost(error) from None
        except ValidationError:
            raise Failure("its answer was not a chat completion") from None

    def _body(self, prompt: Prompt, *, images: bool) -> dict[str, Any]:
        messages = self._messages(prompt, images=images)
        return {"model": self._endpoint.model, "messages": messages, **self._options(prompt)}

    def _messages(self, prompt: Prompt, *, images: bool) -> list[dict[str, Any]]:
        def block(part: str | Picture) -> dict[str, Any]:
            if isinstance(part, str):
                return {"type": "text", "text": part}
            return {
                "type": "image_url",
                "image_url": {"url": part.url if images else "{}x{}".format(*part.size)},
            }

        blocks = [block(part) for part in prompt.parts]
        content: Any = blocks
        if prompt.cache and self._endpoint.openrouter:
            blocks[0]["cache_control"] = {"type": "ephemeral"}
        elif not any(isinstance(part, Picture) for part in prompt.parts):
            content = "\n\n".join(map(str, prompt.parts))  # The one form that every server takes.
        system = [{"role": "system", "content": prompt.system}] if prompt.system else []
        return [*system, {"role": "user", "content": content}]

    def _options(self, prompt: Prompt) -> dict[str, Any]:
        """The parameters that a request can do without."""
        options: dict[str, Any] = {"max_tokens": prompt.max_tokens}
        if prompt.temperature is not None:
            options["temperature"] = prompt.temperature
        if prompt.json:
            options["response_format"] = {"type": "json_object"}
        if prompt.stream:
            options["stream"] = True
        if self._endpoint.openrouter:
            if prompt.effort:
                options["reasoning"] = {"effort": prompt.effort}
            if prompt.cache:
                options["session_id"] = self._session  # Stay with the provider that holds the cache.
        else:
            if prompt.effort:
                options["reasoning_effort"] = prompt.effort
            if prompt.stream and "stream" not in self._refused:
                options["stream_options"] = {"include_usage": True}
        return {name: value for name, value in options.items() if name not in self._refused}

    def _unwanted_options(self, prompt: Prompt, refusal: Refusal) -> set[str]:
        """Those that the server names, or all if it objects to a parameter and names none."""
        options = set(self._options(prompt)) if refusal.status in (400, 422) else set()
        named = {name for name in options if refusal.mentions(rf"\b{name}\b")}
        if named or not refusal.mentions(r"parameter|field|argument|propert|reasoning|thinking"):
            return named
        return options - {"stream"}

    def _client(self, http: "httpx2.Client") -> "openai.OpenAI":
        import openai

        return openai.OpenAI(base_url=self._endpoint.url, api_key="unused", http_client=http, max_retries=0)


def _payloads(response: "httpx2.Response") -> Iterator[str | bytes]:
    from httpx2 import EventSource

    if "text/event-stream" not in response.headers.get("content-type", "").lower():
        yield response.read()
        return
    for event in EventSource(response):
        if event.data.strip() not in ("", "[DONE]"):
            yield event.data
        elif event.data.strip() and "transfer-encoding" not in response.headers:
            return  # It may never close. A chunked body is read to its end, which keeps the connection.
