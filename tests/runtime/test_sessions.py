import os
import shutil


def test_only_old_files_of_ours_are_forgotten(box):
    def stop(session):
        box.hook("stop_verify.py", {"hook_event_name": "Stop", "session_id": session}, JEV_HOOKS_HOME=".")

    stop("old")
    (ours,) = (box.project / "sessions").iterdir()
    strangers = [
        box.file("sessions/notes.md", "Keep me."),
        box.file("sessions/0123456789abcdef.json", '{"events": {"login": {"at": 1}}}'),
        box.file("sessions/fedcba9876543210.json/inside.txt", "Keep me.").parent,
        shutil.copy(ours, ours.with_name("kept.json")),
    ]
    for path in [ours, *strangers]:
        os.utime(path, (0, 0))
    stop("new")
    assert not ours.exists()
    assert all(os.path.exists(path) for path in strangers)
