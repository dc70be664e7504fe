"""Real git repositories in a sandbox."""


def git(box, *arguments, folder=None):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    done = box.run(["git", "-C", folder or box.project, *identity, *arguments])
    assert done.returncode == 0, done.stderr
    return done.stdout


def commit(box, files, folder=None):
    """Write and commit the files, on `main` if the repository is new. Returns the commit's short hash."""
    git(box, "init", "-q", "-b", "main", folder=folder)
    for name, content in files.items():
        box.file((folder or box.project) / name, content)
    git(box, "add", *files, folder=folder)
    git(box, "commit", "-qm", "Change it", folder=folder)
    return git(box, "rev-parse", "--short", "HEAD", folder=folder).strip()


def branch(box, name, files):
    """Commit the files on a new branch, and go back to `main`. Returns the commit's short hash."""
    git(box, "checkout", "-qb", name)
    head = commit(box, files)
    git(box, "checkout", "-q", "main")
    return head
