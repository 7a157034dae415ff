"""The tools, through the official client."""

import asyncio
import json
import os
import sys

import pytest
from mcp import Client, StdioServerParameters

from tests.web.stores import weave_moths
from threatloom.mcp import create_server


@pytest.fixture
def call(loom):
    weave_moths(loom)

    async def once(tool, max_tlp, arguments):
        async with Client(create_server(loom, *max_tlp)) as client:
            result = await client.call_tool(tool, arguments)
            return result.content[0].text if result.is_error else result.structured_content

    return lambda tool, *max_tlp, **arguments: asyncio.run(once(tool, max_tlp, arguments))


def test_the_command_serves_read_only_tools_and_hides_amber(loom, db):
    weave_moths(loom)
    arguments = ["-m", "threatloom.cli", "mcp", "--db", db]
    command = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))

    async def converse():
        async with Client(command) as client:
            return await client.list_tools(), await client.call_tool("search", {"query": "TG-7781"})

    listed, found = asyncio.run(converse())
    read_only = {tool.name for tool in listed.tools if tool.annotations.read_only_hint}
    assert read_only == {"search", "profile", "neighbours", "verify_claim"}
    assert len(listed.tools) == 4
    assert {p["publisher"] for p in found.structured_content["passages"]} == {
        "Acme Labs",
        "Borealis",
    }


def test_without_a_store_the_command_says_so(run, tmp_path):
    status, out, err = run("mcp", "--db", tmp_path / "none.db")
    assert (status, out) == (2, "")
    assert "there is no store" in err


def test_a_profile_carries_quotes_sources_and_hedges(call):
    (entity,) = call("profile", name="TG-7781")["entities"]
    facts = {fact["object"]: fact for fact in entity["facts"]}
    assert all(fact["quotes"] for fact in facts.values())
    assert [quote["publisher"] for quote in facts["Wickfire"]["quotes"]] == [
        "Acme Labs",
        "Borealis",
    ]
    assert (facts["Wickfire"]["sources"], facts["Mimikatz"]["hedge"]) == (2, "possibly")
    assert "also known as" in entity["merged_because"][0]["quotes"][0]["quote"]


def test_neighbours_are_filtered_paged_and_defanged(call):
    answer = call("neighbours", name="Wickfire", type="domain")
    assert [fact["object"] for fact in answer["facts"]] == ["lamp-relay[.]net"]
    assert "lamp-relay.net" not in json.dumps(answer)
    second = call("neighbours", name="Velvet Moth", relation="uses", offset=1)
    assert (second["total"], [fact["object"] for fact in second["facts"]]) == (2, ["Mimikatz"])


def test_a_claim_is_verified_with_its_evidence(call):
    answer = call("verify_claim", claim="Velvet Moth targets Norway.")
    assert answer["verdict"] == "supported"
    assert "targets Norway" in answer["claims"][0]["evidence"][0]["quote"]


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("search", {"query": "Velvet Moth"}),
        ("profile", {"name": "Velvet Moth"}),
        ("neighbours", {"name": "Velvet Moth"}),
        ("verify_claim", {"claim": "Velvet Moth breached Quillon Freight."}),
    ],
)
def test_amber_is_told_only_when_allowed(call, tool, arguments):
    assert "Cinquefoil" in json.dumps(call(tool, "amber", **arguments))
    hidden = call(tool, **arguments)
    assert isinstance(hidden, dict)
    assert "Cinquefoil" not in json.dumps(hidden)


def test_a_hidden_entity_is_as_unknown_as_an_absent_one(call):
    hidden, absent = (call("profile", name=name) for name in ("Ashen Stoat", "Nobody"))
    assert "knows nothing called Nobody" in absent
    assert hidden == absent.replace("Nobody", "Ashen Stoat")
