"""Schemathesis on /openapi.json: no answer is a server error or departs from the document.

Each route gets the valid calls that `operations.table` has for it, with each kind of token that it
takes, and then generated ones. A route that the table lacks gets only the generated ones.
"""
