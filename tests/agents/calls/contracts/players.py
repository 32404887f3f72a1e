"""Loopback servers that play each service as its documentation and public bug reports describe it.

They are model-written and strict: what the real service rejects or ignores, they do. Behind each is a
reasoning model that calls the first tool it is offered, and wants its reasoning back with the result.
"""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-contract-0123456789"
TEXT, THOUGHT, SEAL = "Take less.", "The pupil wants a plan.", "c2VhbGVk"
ARGUMENTS = {"query": "lunch"}
WAIT_SECONDS = 7
CHAT_FIELDS = {"model", "messages", "temperature", "max_tokens", "response_format", "tools"}


class Refused(Exception):
    def __init__(self, status, document, headers=None):
        self.status, self.document, self.headers = status, document, headers or {}


def openai_error(status, message, code=None, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return Refused(status, {"error": {"message": message, "code": code}}, headers)


def anthropic_error(status, kind, message, headers=None):
    return Refused(status, {"type": "error", "error": {"type": kind, "message": message}}, headers)


def gemini_error(status, message, *details):
    return Refused(status, [{"error": {"code": status, "message": message, "details": details}}])


def parts_of(schema):
    yield schema
    named = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    for inner in [*named, *schema.get("anyOf", []), *([schema["items"]] if "items" in schema else [])]:
        yield from parts_of(inner)


class Player(ThreadingHTTPServer):
    """Set `error` to one of `errors` to be refused, or `ending` to "filtered" or "refused"."""

    daemon_threads = True
    name = path = ""
    model, returned_model = "model-1", None
    errors = {}
    # The number of tokens in the answer, and in the context.
    answer_tokens, context = 20, 32_000

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = self.origin + self.path
        self.requests, self.error, self.ending = [], None, None
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.001}, daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()

    def handle(self, path, headers, body):
        if self.key_in(headers) != KEY and "wrong_key" in self.errors:
            raise self.errors["wrong_key"]
        if not (operation := self.operations().get(path)):
            raise Refused(404, "404 page not found")
        if body is not None:
            self.requests.append(body)
            if self.error:
                raise self.error
        return operation(body)

    def key_in(self, headers):
        return headers.get("Authorization", "").removeprefix("Bearer ")

    def operations(self):
        return {f"{self.path}/models": self.listing, f"{self.path}/chat/completions": self.chat}

    def listing(self, _body):
        return {"data": [{"id": self.model}]}

    def refuse(self, message):
        raise openai_error(400, message)

    def accept_only(self, body, fields):
        if unknown := set(body) - fields:
            self.refuse(f"Unrecognized request arguments supplied: {', '.join(unknown)}")

    def require_room(self, prompt):
        if len(json.dumps(prompt)) // 4 > self.context:
            raise self.errors["too_long"]

    def require_strict(self, schema):
        for part in parts_of(schema):
            is_open = part.get("additionalProperties") is not False
            if "properties" in part and (is_open or set(part.get("required", [])) != set(part["properties"])):
                self.refuse("Invalid schema: every object must be closed, with all its fields required.")
            if "$ref" in part and len(part) > 1:
                self.refuse("Invalid schema: $ref cannot have keywords.")

    def text_for(self, schema):
        return json.dumps({key: f"{TEXT} ({key})" for key in schema["properties"]}) if schema else TEXT

    # Chat Completions

    chat_fields, limit_field = CHAT_FIELDS, "max_tokens"
    reasoning, call_reasoning = {}, {}
    filter_reason = "content_filter"

    def chat(self, body):
        if self.chat_fields:
            self.accept_only(body, self.chat_fields)
        self.require_room(body["messages"])
        results = [each["tool_call_id"] for each in body["messages"] if each["role"] == "tool"]
        for earlier in body["messages"]:
            for call in earlier.get("tool_calls", []):
                if call["id"] not in results:
                    self.refuse("Each tool call must be followed by its result.")
                if not (
                    self.reasoning.items() <= earlier.items() and self.call_reasoning.items() <= call.items()
                ):
                    self.refuse("The reasoning must be passed back to the API.")
        schema = body.get("response_format", {}).get("json_schema", {}).get("schema")
        if schema:
            self.require_strict(schema)
        message, reason = {"role": "assistant", "content": self.text_for(schema), **self.reasoning}, "stop"
        if self.ending == "filtered":
            message, reason = None, self.filter_reason
        elif self.ending == "refused":
            message |= {"content": None, "refusal": "I cannot help with that."}
        elif body.get(self.limit_field, self.answer_tokens) < self.answer_tokens:
            reason = "length"
        elif body.get("tools") and not results:
            function = {"name": body["tools"][0]["function"]["name"], "arguments": json.dumps(ARGUMENTS)}
            call = {"id": "call_a", "type": "function", "function": function, **self.call_reasoning}
            message, reason = message | {"content": None, "tool_calls": [call]}, "tool_calls"
        return {
            "model": self.returned_model or body["model"],
            "choices": [{"index": 0, "finish_reason": reason, **({"message": message} if message else {})}],
            "usage": {"prompt_tokens": 100, "completion_tokens": self.answer_tokens},
        }


class OpenAI(Player):
    name, path, model = "openai", "/v1", "gpt-6-sol"
    chat_fields, limit_field = CHAT_FIELDS | {"store", "max_completion_tokens"}, "max_completion_tokens"
    errors = {
        "wrong_key": openai_error(401, "Incorrect API key provided: sk-wr*******6789.", "invalid_api_key"),
        "no_credit": openai_error(429, "You exceeded your current quota.", "insufficient_quota"),
        "rate_limited": openai_error(
            429, "Rate limit reached.", "rate_limit_exceeded", retry_after=WAIT_SECONDS
        ),
        "filtered": openai_error(
            400, "Your prompt was flagged as potentially violating our usage policy.", "invalid_prompt"
        ),
        "too_long": openai_error(400, "Your input exceeds the context window.", "context_length_exceeded"),
    }
    reasons = True

    def operations(self):
        moderation = {f"{self.path}/moderations": lambda _body: {"results": [{"categories": {}}]}}
        return {**super().operations(), f"{self.path}/responses": self.responses, **moderation}

    def chat(self, body):
        if "max_tokens" in body:
            self.refuse("'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.")
        if "tools" in body:
            self.refuse("Function tools are not supported for this model here. Please use /v1/responses.")
        return super().chat(body)

    def responses(self, body):
        fields = {"model", "instructions", "input", "max_output_tokens", "store", "include", "text", "tools"}
        self.accept_only(body, fields if self.reasons else {*fields, "temperature"})
        self.require_room(body["input"])
        if "include" in body and not self.reasons:
            self.refuse("Encrypted content is not supported with this model.")
        for tool in body.get("tools", []):
            if tool.get("strict", True):
                self.require_strict(tool["parameters"])
        if schema := body.get("text", {}).get("format", {}).get("schema"):
            self.require_strict(schema)
        kinds = [item.get("type", "message") for item in body["input"]]
        for at, item in enumerate(body["input"]):
            if kinds[at] == "reasoning" and item.get("encrypted_content") != SEAL:
                raise openai_error(404, "Item not found. Items are not persisted when `store` is false.")
            if kinds[at] == "function_call" and self.reasons and kinds[at - 1] != "reasoning":
                self.refuse("An item of type 'function_call' was provided without its 'reasoning' item.")
        if kinds.count("function_call") != kinds.count("function_call_output"):
            self.refuse("No tool output found for function call.")
        return {"model": self.returned_model or body["model"], **self._response(body, schema, kinds)}

    def _response(self, body, schema, kinds):
        sealed = {"encrypted_content": SEAL} if "include" in body else {}
        output = [{"type": "reasoning", "id": "rs_1", "summary": [], **sealed}] if self.reasons else []
        if self.ending == "filtered" or body["max_output_tokens"] < self.answer_tokens:
            reason = "content_filter" if self.ending else "max_output_tokens"
            return {"status": "incomplete", "incomplete_details": {"reason": reason}, "output": output}
        if body.get("tools") and "function_call" not in kinds:
            call = {"call_id": "call_a", "name": body["tools"][0]["name"], "arguments": json.dumps(ARGUMENTS)}
            output.append({"type": "function_call", "id": "fc_1", **call})
        else:
            part = {"type": "output_text", "text": self.text_for(schema)}
            if self.ending == "refused":
                part = {"type": "refusal", "refusal": "I cannot help with that."}
            for phase, said in [
                ("commentary", {"type": "output_text", "text": THOUGHT}),
                ("final_answer", part),
            ]:
                output.append({"type": "message", "role": "assistant", "phase": phase, "content": [said]})
        usage = {"input_tokens": 100, "output_tokens": self.answer_tokens}
        return {"status": "completed", "output": output, "usage": usage}


class Azure(OpenAI):
    name, path, model, returned_model = "azure", "/openai/v1", "school-gpt", "gpt-6-sol"
    errors = {
        "wrong_key": openai_error(401, "Access denied due to invalid subscription key.", "401"),
        "no_credit": openai_error(429, "Insufficient quota.", "insufficient_quota"),
        "rate_limited": openai_error(
            429,
            "Requests have exceeded the token rate limit of your pricing tier.",
            "429",
            retry_after_ms=7000,
        ),
        "filtered": openai_error(
            400, "The prompt triggered the content management policy.", "content_filter"
        ),
        "too_long": OpenAI.errors["too_long"],
    }


class Upstage(Player):
    name, path, model, returned_model = "upstage", "/v1", "solar-pro4", "solar-pro4-260806"
    errors = {
        "wrong_key": openai_error(401, "Your API key is invalid.", "invalid_api_key"),
        "no_credit": openai_error(
            403, "API key suspended due to insufficient credit.", "api_key_is_not_allowed"
        ),
        "rate_limited": openai_error(429, "You've reached your API request limit.", "too_many_requests"),
        "too_long": openai_error(400, "This model's maximum context length is 32000 tokens."),
    }


class Gemini(Player):
    name, path, model = "gemini", "/v1beta/openai", "gemini-3.5-flash"
    call_reasoning = {"extra_content": {"google": {"thought_signature": SEAL}}}
    filter_reason = "content_filter: PROHIBITED_CONTENT"
    _quota = "You exceeded your current quota, please check your plan and billing details."
    errors = {
        "wrong_key": gemini_error(400, "API key not valid. Please pass a valid API key."),
        "no_credit": gemini_error(429, "Your prepayment credits are depleted."),
        "no_credit today": gemini_error(
            429, _quota, {"violations": [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel-FreeTier"}]}
        ),
        "rate_limited": gemini_error(
            429,
            _quota,
            {"violations": [{"quotaId": "GenerateRequestsPerMinutePerProjectPerModel-FreeTier"}]},
            {"retryDelay": f"{WAIT_SECONDS}s"},
        ),
        "too_long": gemini_error(400, "The input token count (40000) exceeds the maximum number allowed."),
    }

    def listing(self, _body):
        return {"data": [{"id": f"models/{self.model}"}]}


class Vllm(Player):
    """Started without a reasoning parser, and with a template that opens the <think> itself."""

    name, path, chat_fields = "vllm", "/v1", None
    errors = {"too_long": Refused(400, {"message": "This model's maximum context length is 32000 tokens."})}

    def text_for(self, schema):
        return f"{THOUGHT} {{draft}}\n</think>\n\n{super().text_for(schema)}"


class Compatible(Player):
    """An unknown server that wants its `reasoning_content` back, as DeepSeek does."""

    name, path, reasoning = "compatible", "/v1", {"reasoning_content": THOUGHT}
    errors = {
        "no_credit": openai_error(402, "Payment required."),
        "too_long": Upstage.errors["too_long"],
    }


class Ollama(Player):
    name, path, model, chat_fields = "ollama", "/v1", "qwen3:8b", None
    errors = {"too_long": Refused(400, {"error": "the input length exceeds the context length"})}
    # How many tokens of the last prompt the model got to read.
    read = None

    def operations(self):
        return {**super().operations(), "/api/chat": self.native_chat}

    def chat(self, body):
        self.read = min(len(json.dumps(body["messages"])) // 4, 4096)
        usage = {"prompt_tokens": self.read, "completion_tokens": self.answer_tokens}
        return super().chat(body) | {"system_fingerprint": "fp_ollama", "usage": usage}

    def native_chat(self, body):
        assert body["stream"] is False, "Ollama streams unless told not to."
        size, context = len(json.dumps(body["messages"])) // 4, body["options"].get("num_ctx", 4096)
        if size > context and body.get("truncate") is False:
            raise self.errors["too_long"]
        self.read = min(size, context)
        for earlier in body["messages"]:
            for call in earlier.get("tool_calls", []):
                if not isinstance(call["function"]["arguments"], dict) or earlier.get("thinking") != THOUGHT:
                    raise Refused(400, {"error": "cannot unmarshal the message"})
        message = {"role": "assistant", "thinking": THOUGHT, "content": self.text_for(body.get("format"))}
        if body.get("tools") and not any("tool_name" in each for each in body["messages"]):
            function = {"name": body["tools"][0]["function"]["name"], "arguments": ARGUMENTS}
            message |= {"content": "", "tool_calls": [{"function": function}]}
        return {
            "model": body["model"],
            "message": message,
            "done_reason": "length" if body["options"]["num_predict"] < self.answer_tokens else "stop",
            "prompt_eval_count": self.read,
            "eval_count": self.answer_tokens,
        }


class Anthropic(Player):
    name, model = "anthropic", "claude-sonnet-5-6"
    thinking = [
        {"type": "thinking", "thinking": THOUGHT, "signature": SEAL},
        {"type": "redacted_thinking", "data": SEAL},
    ]
    errors = {
        "wrong_key": anthropic_error(401, "authentication_error", "invalid x-api-key"),
        "no_credit": anthropic_error(400, "invalid_request_error", "Your credit balance is too low."),
        "no_credit to bill": anthropic_error(402, "billing_error", "There is an issue with your payment."),
        "rate_limited": anthropic_error(429, "rate_limit_error", "Slow down.", {"retry-after": WAIT_SECONDS}),
        "filtered": anthropic_error(
            400, "invalid_request_error", "Output blocked by content filtering policy"
        ),
        "too_long": anthropic_error(400, "invalid_request_error", "prompt is too long: 40000 tokens"),
    }

    def key_in(self, headers):
        return headers.get("x-api-key") or super().key_in(headers)

    def operations(self):
        return {"/v1/models": self.listing, "/v1/messages": self.messages}

    def refuse(self, message):
        raise anthropic_error(400, "invalid_request_error", message)

    def messages(self, body):
        self.accept_only(body, {"model", "system", "messages", "max_tokens", "output_config", "tools"})
        self.require_room(body["messages"])
        if schema := body.get("output_config", {}).get("format", {}).get("schema"):
            self.require_strict(schema)
            if any({"maxLength", "maxItems", "minimum"} & part.keys() for part in parts_of(schema)):
                self.refuse("output_config.format.schema: bounds are not supported")
        turns = [each["content"] for each in body["messages"] if each["role"] == "assistant"]
        for blocks in (each for each in turns if isinstance(each, list)):
            if blocks[:2] != self.thinking or {"type": "text", "text": ""} in blocks:
                self.refuse("Thinking blocks cannot be modified, and text blocks must be non-empty.")
        said, reason = [{"type": "text", "text": self.text_for(schema)}], "end_turn"
        if self.ending == "refused":
            said, reason = [], "refusal"
        elif body["max_tokens"] < self.answer_tokens:
            said, reason = [], "max_tokens"
        elif body.get("tools") and not turns:
            call = {"type": "tool_use", "id": "toolu_a", "name": body["tools"][0]["name"], "input": ARGUMENTS}
            said, reason = [{"type": "text", "text": ""}, call], "tool_use"
        usage = {"input_tokens": 100, "output_tokens": self.answer_tokens}
        return {
            "model": body["model"],
            "content": self.thinking + said,
            "stop_reason": reason,
            "usage": usage,
        }


PLAYERS = [OpenAI, Azure, Anthropic, Upstage, Gemini, Ollama, Vllm, Compatible]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            body = json.loads(sent) if sent else None
            status, headers = 200, {}
            document = self.server.handle(self.path.partition("?")[0], self.headers, body)
        except Refused as refused:
            status, document, headers = refused.status, refused.document, refused.headers
        payload = json.dumps(document).encode()
        self.send_response(status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(payload),
            **headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(payload)

    do_GET = do_POST

    def log_message(self, *args):
        pass
