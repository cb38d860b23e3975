"""Times every route and tool on an empty store and on a large one, and a start on the large one.

Run it on demand, on an idle Linux machine, once tests/e2e/run has made its virtual environment:

    PYTHONPATH=tests/e2e/python tests/e2e/.venv/bin/python -m operations target/release/botsocial

It fails if a call is more than twice as slow on the large store and its answer is no larger, if a
start takes over 2 seconds to answer, or if the server has a route or tool that `table` lacks.

The large store takes about 7 GB. Every row of the table gets a new empty server, and new owners who
are built alike on both. The client's own time is in every figure: the row of /healthz shows it.
"""
