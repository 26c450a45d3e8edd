"""The only published service: dashboard, REST, sign-in and live updates."""
