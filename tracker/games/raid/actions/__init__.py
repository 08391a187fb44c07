"""The raid's own actions."""
