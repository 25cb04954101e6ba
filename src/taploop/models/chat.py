"""Chat completions, on OpenRouter or any OpenAI-compatible server."""

import math
import re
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
from taploop.errors import InputError
from taploop.models.endpoint import PLANNER_MODEL, Endpoint
from taploop.models.images import Picture
from taploop.models.prompts import render
from taploop.models.replies import Lenient
from taploop.models.service import (
    CHECK_URL,
    REFUSED,
    TOO_LONG,
    Adapted,
    BadReply,
    Failure,
    HostedModel,
    Lasting,
    Meter,
    Refusal,
    tokens_in,
)

T = TypeVar("T")

LONGEST_REPLY = 200_000
SMALLEST_CONTEXT, USUAL_CONTEXT = 512, 4096
"""Tokens. The second is Ollama's default, past which it cuts a prompt with no error."""
_LONGER_CONTEXT = "give the server a longer context (for Ollama, set OLLAMA_CONTEXT_LENGTH)"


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
    without: tuple[str, ...] = ()
    """Parameters left out on trial, in that order, after refusals that did not say which was meant."""


class _Message(Lenient):
    content: str | list[dict[str, Any]] = ""
    refusal: Any = ""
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
        if not (endpoint.model or endpoint.openrouter):
            raise InputError(
                f"Name the {self.role}'s model at {endpoint.url} with --{self.role}-model "
                f"(TAPLOOP_{self.role.upper()}_MODEL): only OpenRouter has a default."
            )
        url = endpoint.url.rstrip("/").removesuffix("/chat/completions")
        if endpoint.openrouter and not url.endswith("/v1"):
            url += "/v1"
        super().__init__(replace(endpoint, url=url, model=endpoint.model or self.default_model), url)
        self._effort = effort
        self._session = uuid.uuid4().hex
        self._refused: set[str] = set()
        self._fitting = math.inf if endpoint.openrouter else USUAL_CONTEXT
        """The tokens of the longest prompt that is taken to fit the server's context."""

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
        asked, doubted, was_cut = prompt, 0, False

        def heed(meter: Meter) -> None:
            """Raises unless the whole prompt was read and the whole reply written. A cut gets one retry."""
            nonlocal asked, doubted, was_cut
            if re.match("content_filter|refusal|safety", meter.finish_reason, re.IGNORECASE):
                raise Lasting(f"it withheld its reply ({meter.finish_reason})", "use another model")
            if doubted and doubted == meter.tokens[0]:  # The second prompt was longer than the first.
                raise Lasting(f"the server read only {doubted} tokens of the prompt", _LONGER_CONTEXT)
            if not doubted and _looks_cut(asked, meter.tokens[0]):
                doubted = self._fitting = meter.tokens[0]
                raise BadReply("the prompt may not have been read whole")
            self._fitting = max(self._fitting, meter.guess[0])
            if meter.finish_reason == "length":
                if was_cut:
                    advice = f"use a model that reasons less, or {_LONGER_CONTEXT}"
                    raise Lasting("the reply was cut off at the token limit", advice)
                asked, was_cut = replace(asked, max_tokens=2 * asked.max_tokens), True
                raise BadReply("the reply was cut off at the token limit, so be briefer")
            if not meter.reply.strip():
                raise BadReply("the reply was empty")

        def attempt() -> Iterator[T]:
            nonlocal asked
            early: list[T] = []
            try:
                with self._metered(self._body(asked, images=False), budget) as meter:
                    for text in self._partial_replies(asked, meter, budget):
                        # Only the end of a reply shows whether its prompt was cut.
                        for item in peek(text)[len(early) :] if meter.guess[0] <= self._fitting else ():
                            early.append(item)
                            yield item
                    self._refused |= {*asked.without[-1:]}  # The others get another chance in the next call.
                    heed(meter)
                    whole = list(read(meter.reply))
                    for item in early:
                        if item not in whole:
                            raise BadReply("the reply took back what it had begun with")
                        whole.remove(item)
            except BadReply as fault:
                again = render("again", reply=meter.reply, fault=fault)
                asked = replace(asked, parts=(*prompt.parts, again))
                raise
            except Refusal as refusal:
                asked = self._adapted(asked, refusal)
                raise Adapted(f"it may not take a parameter: {refusal}") from None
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
        read = tokens_in(self._body(prompt, images=False)["messages"]) + pictures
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
                failed = chunk.error or choice.error or choice.finish_reason == "error"
                meter.usage = chunk.usage or meter.usage
                if written or (chunk.choices and not failed):
                    meter.guess = read, written // 3
                if message.refusal or not meter.finish_reason:
                    meter.finish_reason = "refusal" if message.refusal else choice.finish_reason
                if failed:
                    raise Refusal(200, chunk.error or choice.error)
                if written > LONGEST_REPLY:
                    raise BadReply("the reply did not end")
                if choice.delta and "}" in message.text:
                    on_length(len(meter.reply))
        except ValidationError:
            raise Failure("its answer was not a chat completion", CHECK_URL) from None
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
        """The parameters that a request can do without, the least needed first."""
        routed, left_out = self._endpoint.openrouter, {*self._refused, *prompt.without}
        stream = prompt.stream and "stream" not in left_out
        options = {
            "reasoning": {"effort": prompt.effort} if prompt.effort and routed else None,
            "reasoning_effort": prompt.effort if prompt.effort and not routed else None,
            "session_id": self._session if prompt.cache and routed else None,  # Keeps the cache's provider.
            "temperature": prompt.temperature,
            "response_format": {"type": "json_object"} if prompt.json else None,
            "stream_options": {"include_usage": True} if stream and not routed else None,
            "max_completion_tokens" if "max_tokens" in left_out else "max_tokens": prompt.max_tokens,
            "stream": stream or None,
        }
        return {k: value for k, value in options.items() if value is not None and k not in left_out}

    def _adapted(self, prompt: Prompt, refusal: Refusal) -> Prompt:
        """The request with one parameter fewer. Raises `refusal` if it is about none."""
        sent = [*self._options(prompt)] if refusal.status in (400, 422) and refusal.meaning == REFUSED else []
        named = [name for name in sent if refusal.mentions(rf"\b{name}\b")]
        if len(named) == 1:
            self._refused |= {*named}
            return prompt
        if refusal.meaning == TOO_LONG:  # vLLM counts the reply's limit against the context.
            sent = [name for name in self._options(prompt) if name.endswith("_tokens")]
        elif not refusal.mentions(r"parameter|field|argument|propert|reasoning|thinking|support"):
            sent = []
        if not (suspects := named or sent):
            raise refusal
        return replace(prompt, without=(*prompt.without, suspects[0]))


def _looks_cut(prompt: Prompt, read: int) -> bool:
    """Whether the tokens that a server has `read` are a context's usual size, or fewer than the words."""
    text = " ".join(part for part in (prompt.system, *prompt.parts) if isinstance(part, str))
    return read >= SMALLEST_CONTEXT and (read.bit_count() == 1 or read < len(re.findall(r"\w+", text)))
