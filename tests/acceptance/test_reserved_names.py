"""An optional field of a kind is an option too, so it can't have the name of another option."""

import inspect

import pytest

import puzzleq
from puzzleq.kinds import Field, Kind, check_kind
from tests.doors import KINDS, cli
from tests.service import Site

OUR_FIELDS = {field.name for kind in KINDS.values() for field in kind.fields}


def assert_reserved(names):
    assert len(names) > 10
    for name in sorted(names - OUR_FIELDS):
        fields = Field("number", ""), Field(name, "", required=False)
        kind = Kind(name="k", summary="", fields=fields, parse=str, check=str, solve=str)
        with pytest.raises(AssertionError, match=f"'{name}' is already"):
            check_kind(kind)


def test_the_flags_of_each_command_that_takes_fields_are_reserved():
    commands = [cli.get_command(None, name) for name in ("run", "submit", "check")]
    commands += cli.get_command(None, "solve").commands.values()
    parameters = [parameter for command in commands for parameter in command.params]
    flags = {flag for p in parameters for flag in p.opts + p.secondary_opts if flag[:2] == "--"}
    assert_reserved({p.name for p in parameters} | {flag[2:].replace("-", "_") for flag in flags})


def test_the_keywords_of_each_call_that_takes_fields_are_reserved():
    calls = puzzleq.solve, puzzleq.check, puzzleq.Client.submit, puzzleq.Client.run
    parameters = [p for call in calls for p in inspect.signature(call).parameters.values()]
    assert_reserved({p.name for p in parameters if p.kind is not p.VAR_KEYWORD})


def test_the_parameters_of_the_route_that_takes_fields_are_reserved(default):
    with Site(default) as site:
        paths = site.http("root", root="").get("/openapi.json").json()["paths"]
    parameters = paths["/api/v1/batches"]["post"]["parameters"]
    assert_reserved({p["name"] for p in parameters if p["in"] == "query"})
