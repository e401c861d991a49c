"""The OpenAPI document, against the server that it describes."""

import re

from conftest import python

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
REVIEWING = r"/review$|/matches/[^/]+/moves$"
SEATING = "^/api/(game|games|matches|ratings|puzzles|tournaments)$"
REASONS = {"tactical_reasoning": "t", "strategic_reasoning": "s"}


def test_schemathesis_finds_no_fault(server, tmp_path):
    """Made-up ids would only ever meet a 404, so most requests go to real games of every kind."""
    bodies = [
        {"black": "jev", "clock": {"initial": 3600}, "seed": 1},
        {"white": "centaur", "black": "api-trainee", "fen": "4k3/7p/8/8/8/8/P7/4K3 w - - 0 1"},
        {"white": "api-trainee", "private": True},
        {"pgn": "f3 e5 g4 Qh4#"},
    ]
    server.call("/api/game", bodies[-1])
    ids = [server.call("/api/games", body)["id"] for body in bodies]
    server.call(f"/api/games/{ids[0]}/move", {"move": "e4"})
    server.call(f"/api/games/{ids[1]}/suggest", {"move": "a4", **REASONS})
    ids.append(server.call("/api/matches", {"a": "jev", "b": "sparring:0", "games": 2, "max_plies": 12})["id"])
    (tmp_path / "schemathesis.toml").write_text(f"""
        [dictionaries.ids]
        values = {ids}
        [parameters]
        "path.id" = {{ dictionary = "ids", probability = 0.9 }}
        "query.timeout" = 0
        # The server has no weights, so it answers a request that seats Maia as it would one for a missing engine.
        [[operations]]
        include-method = "POST"
        include-path-regex = "{SEATING}"
        checks.not_a_server_error.expected-statuses = ["2xx", "4xx", "503"]
    """)
    flags = ["--checks", CHECKS, "--seed", "1", "--max-examples", "15", "--request-timeout", "60", "--no-color"]
    flags += ["--phases", "examples,coverage,fuzzing"]
    command = ["-m", "schemathesis.cli", "run", f"{server.url}/api/openapi.json", *flags]
    # Reviews go first: the other requests start hundreds of matches, and a long game of theirs takes minutes to review.
    for selection, least in [("--include-path-regex", 30), ("--exclude-path-regex", 1000)]:
        done = python(*command, selection, REVIEWING, cwd=tmp_path)
        assert done.returncode == 0, done.stdout + done.stderr
        assert int(re.search(r"(\d+) generated", done.stdout)[1]) > least


def test_the_document_is_whole(server):
    document = server.call("/api/openapi.json")
    operations = [operation for methods in document["paths"].values() for operation in methods.values()]
    assert document["openapi"].startswith("3.1")
    assert len({operation["operationId"] for operation in operations}) == len(operations)
    assert {"/api/game", "/api/game/move", "/api/games/{id}", "/api/games/{id}/move"} < set(document["paths"])
    assert "stale_ply" in document["components"]["responses"]["409"]["description"]
    schemas = document["components"]["schemas"]
    assert set(re.findall(r"#/components/schemas/(\w+)", str(document))) <= set(schemas)
    assert all(set(schema) != {"examples"} for schema in schemas.values())
    for side in ["white", "black"]:
        assert "api-trainee" in str(schemas["NewGame"]["properties"][side])
        assert {"web-user", "engine", "llm", "cmd"} < set(
            schemas["Roster"]["properties"]["players"]["properties"][side]["enum"]
        )
    server.call("/api/game", schemas["NewGame"]["examples"][0])
    assert "warnings" not in server.call("/api/game/move", schemas["MoveRequest"]["examples"][0])


def test_the_reference_page_needs_no_network(server):
    page = server.call("/api/docs")
    assert "POST /api/game/move" in page and "tactical_reasoning" in page
    assert "<script" not in page and not re.search(r'(src|href)="(https?:)?//', page)
    assert set(re.findall(r'href="#(\w+)"', page)) <= set(re.findall(r'id="(\w+)"', page))
