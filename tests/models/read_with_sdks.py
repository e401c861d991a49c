"""Has each provider's own SDK read a stream of the stand-in at the URL that it is given.

`cargo test --bench sdks` starts the stand-in and runs this. It needs: pip install openai anthropic google-genai ollama
"""

import sys

import anthropic
import ollama
import openai
from google import genai

URL = sys.argv[1]
MESSAGES = [{"role": "user", "content": "Your move."}]
# The answer, the thought, and the tokens in and out.
EXPECTED = ("Final answer: e4", "Hmm.", 1000, 100)
# Unless they are told to, these two SDKs take any JSON for their types.
STRICT = {"api_key": "none", "_strict_response_validation": True}


def chat():
    client = openai.OpenAI(base_url=f"{URL}/v1", **STRICT)
    with client.chat.completions.stream(
        model="any", messages=MESSAGES, stream_options={"include_usage": True}
    ) as stream:
        reply = stream.get_final_completion()
    message = reply.choices[0].message
    return message.content, message.reasoning, reply.usage.prompt_tokens, reply.usage.completion_tokens


def responses():
    with openai.OpenAI(base_url=f"{URL}/v1", **STRICT).responses.stream(model="any", input=MESSAGES) as stream:
        text = "".join(event.delta for event in stream if event.type == "response.output_text.delta")
        reply = stream.get_final_response()
    return text, reply.output[0].summary[0].text, reply.usage.input_tokens, reply.usage.output_tokens


def messages():
    client = anthropic.Anthropic(base_url=URL, **STRICT)
    with client.messages.stream(model="any", messages=MESSAGES, max_tokens=9) as stream:
        reply = stream.get_final_message()
    usage = reply.usage
    tokens_in = usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens
    return reply.content[1].text, reply.content[0].thinking, tokens_in, usage.output_tokens


def gemini():
    client = genai.Client(api_key="none", http_options={"base_url": URL})
    chunks = list(client.models.generate_content_stream(model="any", contents="Your move."))
    parts = [part for chunk in chunks for part in chunk.candidates[0].content.parts]
    text, thought = ("".join(part.text for part in parts if bool(part.thought) == kind) for kind in (False, True))
    usage = chunks[-1].usage_metadata
    return text, thought, usage.prompt_token_count, usage.candidates_token_count + usage.thoughts_token_count


def native():
    chunks = list(ollama.Client(host=URL).chat(model="any", messages=MESSAGES, stream=True))
    text = "".join(chunk.message.content for chunk in chunks)
    thought = "".join(chunk.message.thinking or "" for chunk in chunks)
    return text, thought, chunks[-1].prompt_eval_count, chunks[-1].eval_count


for name, read in {
    "OpenAI, chat completions": chat,
    "OpenAI, responses": responses,
    "Anthropic": messages,
    "Gemini": gemini,
    "Ollama": native,
}.items():
    found = read()
    print(f"{name}: {found}")
    assert found == EXPECTED
