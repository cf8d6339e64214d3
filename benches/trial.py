"""Lets a model that has only a shell use `mmcore mcp`, and counts its tries at some problems.

Usage: trial.py FOLDER COMMAND. FOLDER holds `db.mm`, and `problems.txt` with a label on each line.

  serve                     keep one server running, until `stop`
  instructions              print the server's instructions and its tools
  check PROBLEM [SECONDS]   try the sketch on standard input; each call counts as a try
  find QUERY, goal FORMULA, show NAME
  score                     write `results.jsonl`, and print the tries

Every call goes into `transcript.jsonl`.
"""

import asyncio
import json
import os
import socket
import sys
from pathlib import Path

TRIES = 4
MAX_SECONDS = 30


async def serve() -> None:
    from mcp import Client, StdioServerParameters

    arguments = ["-m", "mmcore", "mcp", "db.mm", "--no-rules", "--threads", "1"]
    command = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    stopped = asyncio.Event()

    async def relay(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        tool, arguments = json.loads(await reader.read())
        if tool == "stop":
            stopped.set()
        elif tool == "instructions":
            tools = [f"{it.name}: {it.description}" for it in (await client.list_tools()).tools]
            writer.write("\n".join([client.instructions, *tools]).encode())
        else:
            writer.write((await client.call_tool(tool, arguments)).content[0].text.encode())
        await writer.drain()
        writer.close()

    async with Client(command) as client, await asyncio.start_unix_server(relay, "socket"):
        await stopped.wait()


def call(tool: str, **arguments: object) -> str:
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect("socket")
        connection.sendall(json.dumps([tool, arguments]).encode())
        connection.shutdown(socket.SHUT_WR)
        return connection.makefile().read()


def record(**row: object) -> None:
    with Path("transcript.jsonl").open("a") as file:
        file.write(f"{json.dumps(row)}\n")


def tries(problem: str) -> list[dict]:
    path = Path("transcript.jsonl")
    rows = map(json.loads, path.read_text().splitlines() if path.exists() else [])
    return [row for row in rows if row.get("problem") == problem]


def check(problem: str, seconds: str = "10") -> str:
    if problem not in Path("problems.txt").read_text().split():
        return f"{problem} is not one of the problems"
    if (number := len(tries(problem)) + 1) > TRIES:
        return f"{problem} has had its {TRIES} tries"
    sketch, limit = sys.stdin.read(), min(float(seconds), MAX_SECONDS)
    text, proof = call("check", sketch=sketch, seconds=limit, with_proof=True), None
    if text.startswith("{"):
        # The proof is for the score alone.
        answer = json.loads(text)
        proofs = {it["label"]: it.pop("proof", None) for it in answer.get("theorems", [])}
        text, proof = json.dumps(answer), proofs.get(problem) if answer["proved"] else None
    record(problem=problem, sketch=sketch, seconds=limit, answer=text, proof=proof)
    return f"try {number} of {TRIES}: {text}"


def score() -> str:
    from mmcore import Database, _core

    database, rows, lines = Database("db.mm"), [], []
    for problem in Path("problems.txt").read_text().split():
        proofs = [row["proof"] for row in tries(problem)]
        proof = next(filter(None, proofs), None)
        pairs = _core.needed_pairs(database._core, problem, proof)[0] if proof else []
        rows.append(json.dumps({"label": problem, "proof": proof, "disjoint": pairs}))
        ending = f"proved at try {proofs.index(proof) + 1}" if proof else f"{len(proofs)} failures"
        lines.append(f"{problem}: {ending}")
    Path("results.jsonl").write_text("\n".join(rows) + "\n")
    return "\n".join(lines)


def main(folder: str, command: str, *words: str) -> None:
    os.chdir(folder)
    if command == "serve":
        asyncio.run(serve())
    elif command == "check":
        print(check(*words))
    elif command == "score":
        print(score())
    elif command in ("find", "goal", "show"):
        key = {"find": "query", "goal": "goal", "show": "name"}[command]
        answer = call("show" if command == "show" else "find", **{key: " ".join(words)})
        record(command=command, text=" ".join(words), answer=answer)
        print(answer)
    elif command in ("instructions", "stop"):
        print(call(command))
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main(*sys.argv[1:])
