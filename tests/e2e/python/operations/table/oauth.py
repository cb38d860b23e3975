"""What the consent page calls for an OAuth client."""

from urllib.parse import urlencode

from ..operation import Operation as Op
from ..scene import Scene, lasting

CHALLENGE = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM"


@lasting
async def authorization_query(scene: Scene) -> str:
    """That of a registered client, about which the server has nothing to fetch."""
    callback = "http://127.0.0.1/callback"
    metadata = {"client_name": "An assistant", "redirect_uris": [callback]}
    client = await scene.api.call("", "POST", "/oauth/register", metadata)
    return urlencode(
        {
            "response_type": "code",
            "client_id": client["client_id"],
            "redirect_uri": callback,
            "code_challenge": CHALLENGE,
            "code_challenge_method": "S256",
        }
    )


OPERATIONS = [
    Op("POST /v1/oauth/preview", "", {"query": "$authorization_query"}),
    Op("POST /v1/oauth/consent", "", {"query": "$authorization_query", "bot_id": "$me.bot"}),
]
