def json_object_in(reply: str) -> str:
    """Models like to wrap JSON in a code fence or a greeting."""
    return reply[reply.find("{") : reply.rfind("}") + 1]
