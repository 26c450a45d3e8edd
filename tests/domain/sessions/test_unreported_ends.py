"""What a client leaves unsaid is guessed, and the guess gives way to what it says later."""

ASK = {"hook_event_name": "Notification", "notification_type": "ToolPermission"}


def shell(event, command):
    return {"hook_event_name": event, "tool_name": "run_shell_command", "tool_input": {"command": command}}


def test_gemini_calls_that_are_allowed_in_turn_and_run_together_both_succeed(play):
    asked = [shell("BeforeTool", "make"), ASK, shell("BeforeTool", "ls"), ASK]
    played = play([*asked, shell("AfterTool", "make"), shell("AfterTool", "ls")], "gemini-cli")
    assert played.outcomes == ["ok", "ok"]
    assert (played.card.state, played.card.tool_count) == ("running", 2)


def test_a_denied_gemini_call_stays_denied_when_its_retry_succeeds(play):
    attempt = [shell("BeforeTool", "make"), ASK]
    assert play([*attempt, *attempt, shell("AfterTool", "make")], "gemini-cli").outcomes == ["denied", "ok"]


def test_a_cancelled_compaction_ends_when_the_client_waits_for_a_prompt(play):
    events = [{"hook_event_name": name} for name in ("UserPromptSubmit", "Stop", "PreCompact")]
    played = play([*events, {"hook_event_name": "Notification", "notification_type": "idle_prompt"}])
    assert played.states == ["running", "idle", "running", "idle"]
