"""What runs beside a bot: its base class, the hooks, the plugin loader and its end of the wire."""
