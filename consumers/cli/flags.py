"""Turns settings dataclasses into flags, which fall back on `STREAMER_*`, then on a TOML file."""

import tomllib
from collections.abc import Callable, Iterator
from dataclasses import Field, fields, is_dataclass
from functools import wraps
from inspect import Parameter, signature
from pathlib import Path
from types import GenericAlias
from typing import Annotated, Any, get_args, get_origin

import typer

from streamer.errors import InputError

known_settings: set[str] = set()


def with_settings(command: Callable[..., None]) -> Callable[..., None]:
    """Replaces each parameter whose type is a dataclass by one flag for each of its fields."""
    declared = signature(command).parameters.values()
    groups = {each.name: each.annotation for each in declared if is_dataclass(each.annotation)}
    own = [each for each in declared if each.name not in groups]
    flags = {flag.name: flag for group in groups.values() for flag in _flags(group)}
    known_settings.update(flags)

    @wraps(command)
    def run(**values: Any) -> None:
        settings = {name: _build(group, values) for name, group in groups.items()}
        command(**{each.name: values[each.name] for each in own}, **settings)

    parameters = [*own, *flags.values(), *([_CONFIG] if flags else [])]
    run.__signature__ = signature(command).replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def _flags(group: Any) -> Iterator[Parameter]:
    for field in fields(group):
        if is_dataclass(field.type):
            yield from _flags(field.type)
        else:
            yield _flag(field, panel=group.__name__.removesuffix("Settings"))


def _flag(field: Field[Any], panel: str) -> Parameter:
    option = typer.Option(
        "--" + field.name.replace("_", "-"),
        envvar=f"STREAMER_{field.name.upper()}",
        show_envvar=False,
        rich_help_panel=panel,
        **field.metadata,
    )
    kind: Any = field.type
    default: Any = field.default
    if get_origin(kind) is tuple:
        kind, default = GenericAlias(list, get_args(kind)[0]), list(default) or None
    return Parameter(
        field.name, Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, option]
    )


def _build(group: Any, values: dict[str, Any]) -> Any:
    def value(field: Field[Any]) -> Any:
        if is_dataclass(field.type):
            return _build(field.type, values)
        given = values[field.name]
        return tuple(given or ()) if get_origin(field.type) is tuple else given

    return group(**{field.name: value(field) for field in fields(group)})


def _load_config(context: typer.Context, path: Path | None) -> None:
    if path is None:
        return
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read the settings in {path}: {error}") from None
    context.default_map = {key.lower().replace("-", "_"): value for key, value in table.items()}
    if unknown := context.default_map.keys() - known_settings:
        raise InputError(f"{path} has unknown settings: {', '.join(sorted(unknown))}.")


_CONFIG = Parameter(
    "config",
    Parameter.KEYWORD_ONLY,
    default=None,
    annotation=Annotated[
        Path | None,
        typer.Option(
            help="TOML file of settings.",
            envvar="STREAMER_CONFIG",
            show_envvar=False,
            is_eager=True,
            callback=_load_config,
        ),
    ],
)
