"""Calls the server at OPENAI_BASE_URL with OpenAI's SDK, and prints what the SDK made of each answer."""

import json
import sys

import openai

# The SDK then refuses an answer that does not fit its own types.
client = openai.OpenAI(_strict_response_validation=True)
recording = sys.argv[1]


def transcribe(file=None, **fields):
    with open(recording, "rb") as note:
        return client.audio.transcriptions.create(file=file or note, model="whisper-1", **fields)


def refusal(file):
    try:
        transcribe(file)
    except openai.APIStatusError as error:
        return [type(error).__name__, error.code]


verbose = transcribe(response_format="verbose_json", timestamp_granularities=["word", "segment"], language="en")
print(
    json.dumps(
        {
            "json": transcribe(temperature=0, prompt="A forecast.").text,
            "text": transcribe(response_format="text"),
            "srt": transcribe(response_format="srt"),
            "vtt": transcribe(response_format="vtt"),
            "verbose": verbose.model_dump(),
            "events": [event.model_dump() for event in transcribe(stream=True)],
            "models": [model.id for model in client.models.list()],
            "noSound": refusal(("note.ogg", b"Not a recording")),
            "tooLarge": refusal(("note.ogg", bytes(30_000_000))),
        }
    )
)
