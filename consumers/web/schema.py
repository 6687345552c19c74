"""Builds the OpenAPI document from the table of operations."""

from functools import cache
from importlib.metadata import version
from typing import Any

from pydantic import TypeAdapter

from consumers.web.posted import Accepted, Sentences
from streamer.operations import ANY_REQUEST, OPERATIONS
from streamer.records import Reply
from streamer.text.limits import MAX_BATCH_REQUESTS


@cache
def openapi() -> dict[str, Any]:
    models: dict[str, Any] = {
        "sentences": Sentences,
        "accepted": Accepted,
        "reply": Reply,
        **{op: row.result for op, row in OPERATIONS.items()},
    }
    adapters: dict[str, TypeAdapter[Any]] = {
        name: TypeAdapter(each) for name, each in models.items()
    }
    found, definitions = TypeAdapter.json_schemas(
        [(name, "validation", each) for name, each in {"request": ANY_REQUEST, **adapters}.items()],
        ref_template="#/components/schemas/{model}",
    )
    schemas = {name: schema for (name, _), schema in found.items()}
    definitions["$defs"]["Reply"]["properties"]["result"] = {
        "anyOf": [schemas[op] for op in OPERATIONS]
    }

    for name in ("request", "reply"):
        batch = {"type": "array", "items": schemas[name], "maxItems": MAX_BATCH_REQUESTS}
        schemas[f"{name} or batch"] = {"oneOf": [schemas[name], batch]}

    def body(name: str) -> dict[str, Any]:
        return {"content": {"application/json": {"schema": schemas[name]}}}

    def post(summary: str, takes: str, gives: str, **more: object) -> dict[str, Any]:
        responses = {
            "200": {"description": "Done.", **body(gives)},
            "default": {"description": "Refused; `error` says why.", **body("reply")},
        }
        request = {"required": True, **body(takes)}
        return {
            "post": {"summary": summary, "requestBody": request, "responses": responses, **more}
        }

    key = {"name": "Idempotency-Key", "in": "header", "schema": {"type": "string"}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Streamer", "version": version("phrase-streamer")},
        "paths": {
            "/v1/query": post(
                "Answers a request, or an array of them.", "request or batch", "reply or batch"
            ),
            "/v1/sentences": post("Adds texts.", "sentences", "accepted", parameters=[key]),
        },
        "components": {
            "schemas": definitions["$defs"],
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
        "security": [{"token": []}, {}],
    }
