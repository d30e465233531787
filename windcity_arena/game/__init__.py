"""The rules of Wind City as a pure state machine. It knows no bot, clock or process."""
