"""The players' phones and the projector. This layer holds no game rule, and is imported only when turned on."""
