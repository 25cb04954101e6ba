"""Chat completions, on OpenRouter or any OpenAI-compatible server."""

import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from pydantic import Field, ValidationError

from taploop.core.background import in_background
from taploop.core.budget import Budget
from taploop.models.endpoint import PLANNER_MODEL, Endpoint
from taploop.models.images import Picture
from taploop.models.prompts import render
from taploop.models.replies import Lenient
from taploop.models.service import Adapted, BadReply, Failure, HostedModel, Meter, Refusal, tokens_in

T = TypeVar("T")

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
    message: _Message = Field(default_factory=_Message)
    delta: _Message | None = None
    finish_reason: str = ""
    error: Any = None


class _Chunk(Lenient):
    """A whole completion, or one event of a streamed one."""

    choices: tuple[_Choice, ...] = ()
    usage: Any = None
    error: Any = None


class ChatModel(HostedModel):
    default_model = PLANNER_MODEL
    silence_seconds = 90.0

    def __init__(self, endpoint: Endpoint, *, effort: str = "low") -> None:
        url = endpoint.url.rstrip("/").removesuffix("/chat/completions")
        if endpoint.openrouter and not url.endswith("/v1"):
            url += "/v1"
        super().__init__(replace(endpoint, url=url, model=endpoint.model or self.default_model), url)
        self._effort = effort
        self._session = uuid.uuid4().hex
        self._refused: set[str] = set()

    def _ask(self, prompt: Prompt, read: Callable[[str], T], budget: Budget) -> T:
        [answer] = self._stream(prompt, lambda text: [read(text)], budget)
        return answer

    def _stream(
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
            try:
                with self._metered(self._body(asked, images=False), budget) as meter:
                    for text in self._partial_replies(asked, meter, budget):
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
                again = render("again", reply=meter.reply, fault=fault)
                asked = replace(prompt, parts=(*prompt.parts, again))
                raise
            except Refusal as refusal:
                if unwanted := self._unwanted_options(asked, refusal):
                    self._refused |= unwanted
                    raise Adapted(f"it does not take {', '.join(sorted(unwanted))}: {refusal}") from None
                raise
            yield from whole  # The call is recorded by now: a run may end on these.

        return self._retry(attempt, budget)

    def _partial_replies(self, prompt: Prompt, meter: Meter, budget: Budget) -> Iterator[str]:
        """The reply so far, whenever an object in it may have closed. It arrives while the caller is busy."""
        lengths: SimpleQueue[int] = SimpleQueue()
        receiving = in_background(lambda: self._receive(prompt, meter, lengths.put))
        receiving.add_done_callback(lambda _: lengths.put(0))
        while True:
            with suppress(Empty):
                if not (length := lengths.get(timeout=self._poll_seconds(meter, budget))):
                    return receiving.result()
                yield meter.reply[:length]

    def _receive(self, prompt: Prompt, meter: Meter, on_length: Callable[[int], None]) -> None:
        pictures = sum(part.tokens for part in prompt.parts if isinstance(part, Picture))
        estimate = {"prompt_tokens": tokens_in(self._body(prompt, images=False)["messages"]) + pictures}
        meter.reply, written = "", 0
        try:
            for chunk in map(_Chunk.model_validate_json, self._events(prompt, meter.timeout)):
                if meter.ended:
                    return  # The caller has stopped listening.
                meter.last_data = time.monotonic()
                choice = chunk.choices[0] if chunk.choices else _Choice()
                message = choice.delta or choice.message
                meter.reply += message.text
                written += len(message.text) + len(str(message.reasoning or message.reasoning_content))
                estimate["completion_tokens"] = written // 3
                meter.usage = chunk.usage or meter.usage or (estimate if written else None)
                if chunk.error or choice.error or choice.finish_reason == "error":
                    raise Refusal(200, chunk.error or choice.error)
                if written > LONGEST_REPLY:
                    raise BadReply("the reply did not end")
                if choice.delta and "}" in message.text:
                    on_length(len(meter.reply))
        except ValidationError:
            raise Failure("its answer was not a chat completion") from None
        finally:
            meter.ended = meter.ended or time.monotonic()

    def _events(self, prompt: Prompt, timeout: float) -> Iterator[str | bytes]:
        """The data of each event, or the whole body: a server may answer a stream with plain JSON."""
        from httpx2 import EventSource

        with self._request("POST", "/chat/completions", timeout, self._body(prompt, images=True)) as response:
            if "text/event-stream" not in response.headers.get("content-type", "").lower():
                yield response.read()
                return
            for event in EventSource(response):
                if event.data.strip() not in ("", "[DONE]"):
                    yield event.data
                elif event.data.strip() and "transfer-encoding" not in response.headers:
                    return  # It may never close. A chunked body is read to its end, to keep the connection.

    def _body(self, prompt: Prompt, *, images: bool) -> dict[str, Any]:
        def block(part: str | Picture) -> dict[str, Any]:
            if isinstance(part, str):
                return {"type": "text", "text": part}
            url = part.url if images else "{}x{}".format(*part.size)
            return {"type": "image_url", "image_url": {"url": url}}

        content: Any = [block(part) for part in prompt.parts]
        if prompt.cache and self._endpoint.openrouter:
            content[0]["cache_control"] = {"type": "ephemeral"}
        elif not any(isinstance(part, Picture) for part in prompt.parts):
            content = "\n\n".join(map(str, prompt.parts))  # The one form that every server takes.
        system = [{"role": "system", "content": prompt.system}] if prompt.system else []
        messages = [*system, {"role": "user", "content": content}]
        return {"model": self._endpoint.model, "messages": messages, **self._options(prompt)}

    def _options(self, prompt: Prompt) -> dict[str, Any]:
        """The parameters that a request can do without."""
        routed, stream = self._endpoint.openrouter, prompt.stream and "stream" not in self._refused
        options = {
            "max_tokens": prompt.max_tokens,
            "temperature": prompt.temperature,
            "response_format": {"type": "json_object"} if prompt.json else None,
            "stream": stream or None,
            "reasoning": {"effort": prompt.effort} if prompt.effort and routed else None,
            "session_id": self._session if prompt.cache and routed else None,  # Keeps the cache's provider.
            "reasoning_effort": prompt.effort if prompt.effort and not routed else None,
            "stream_options": {"include_usage": True} if stream and not routed else None,
        }
        return {k: value for k, value in options.items() if value is not None and k not in self._refused}

    def _unwanted_options(self, prompt: Prompt, refusal: Refusal) -> set[str]:
        """Those that the server names, or all if it objects to a parameter and names none."""
        options = set(self._options(prompt)) if refusal.status in (400, 422) else set()
        named = {name for name in options if refusal.mentions(rf"\b{name}\b")}
        if named or not refusal.mentions(r"parameter|field|argument|propert|reasoning|thinking"):
            return named
        return options - {"stream"}
