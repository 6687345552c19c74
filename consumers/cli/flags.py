"""Turns settings dataclasses into flags, which fall back on `STREAMER_*`, then on a TOML file."""

from collections.abc import Callable, Iterator
from dataclasses import Field, fields, is_dataclass
from functools import wraps
from inspect import Parameter, signature
from pathlib import Path
from types import GenericAlias
from typing import Annotated, Any, get_args, get_origin

import typer

from consumers.cli.config import as_flag_value, read_config

known_settings: set[str] = set()
"""The settings of every command are collected here, since one TOML file serves them all."""

# `--help` heads each group of flags with the name of its class, except for these.
_PANELS = {
    "Embedded": "Store",
    "Engine": "Answers",
    "Http": "HTTP",
    "Target": "Service",
}


class Only(frozenset[str]):
    """In `Annotated[SomeSettings, Only(...)]`, this names the only fields that get flags."""


def with_settings(command: Callable[..., None]) -> Callable[..., None]:
    """Replaces each parameter whose type is a dataclass by one flag for each of its fields."""
    plain_parameters, groups = [], {}
    flags: dict[str, Parameter] = {}
    for parameter in signature(command).parameters.values():
        kind = parameter.annotation
        kind, only = get_args(kind)[:2] if get_origin(kind) is Annotated else (kind, None)
        if is_dataclass(kind):
            groups[parameter.name] = kind
            flags |= {flag.name: flag for flag in _flags(kind) if not only or flag.name in only}
        else:
            plain_parameters.append(parameter)
    known_settings.update(name for name, flag in flags.items() if _has_variable(flag))

    @wraps(command)
    def run(**values: Any) -> None:
        given = {name: values[name] for name in flags}
        settings = {name: _settings_from_flags(group, given) for name, group in groups.items()}
        command(**{each.name: values[each.name] for each in plain_parameters}, **settings)

    parameters = [*plain_parameters, *flags.values(), *([_CONFIG_FLAG] if flags else [])]
    run.__signature__ = signature(command).replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def _flags(group: Any) -> Iterator[Parameter]:
    name = group.__name__.removesuffix("Settings")
    for field in fields(group):
        if is_dataclass(field.type):
            yield from _flags(field.type)
        else:
            yield _flag(field, panel=_PANELS.get(name, name))


def _flag(field: Field[Any], panel: str) -> Parameter:
    options = {"envvar": f"STREAMER_{field.name.upper()}", **field.metadata}
    option = typer.Option(
        "--" + field.name.replace("_", "-"),
        show_envvar=False,
        rich_help_panel=panel,
        **options,
    )
    kind: Any = field.type
    default: Any = field.default
    if get_origin(kind) is tuple:
        kind, default = GenericAlias(list, get_args(kind)[0]), list(default) or None
    return Parameter(
        field.name, Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, option]
    )


def _has_variable(flag: Parameter) -> bool:
    return get_args(flag.annotation)[1].envvar is not None


def _settings_from_flags(group: Any, given: dict[str, Any]) -> Any:
    values = {}
    for field in fields(group):
        if is_dataclass(field.type):
            values[field.name] = _settings_from_flags(field.type, given)
        elif field.name in given:
            value = given[field.name]
            values[field.name] = tuple(value or ()) if get_origin(field.type) is tuple else value
    return group(**values)


def _load_config(context: typer.Context, path: Path | None) -> None:
    """Makes the values in the TOML file the defaults of the command's settings.

    A flag with no `STREAMER_*` variable, such as `demo --store`, is no setting and is left alone.
    """
    values = read_config(path, known_settings) if path else {}
    context.default_map = {
        flag.name: as_flag_value(flag.name, values[flag.name], repeatable=flag.multiple)
        for flag in context.command.params
        if flag.envvar and flag.name in values
    }


_CONFIG_FLAG = Parameter(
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
