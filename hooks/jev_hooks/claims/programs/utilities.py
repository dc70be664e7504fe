"""The programs that check nothing: what each does to the project, and which step it carries out."""

from jev_hooks.claims.programs.entry import Program

PROGRAMS = (
    Program("changes folder", "cd, pushd, set-location"),
    Program("prints", "cat, head, tail, less, bat, nl, get-content"),
    Program("searches", "grep, egrep, rg, ag, ack, find, fd, select-string, git grep"),
    Program("lists changes", "git status"),
    Program("shows history", "git log, git show, jj log"),
    Program("shows changes", "git diff, jj diff, jj st, jj status, gh pr diff"),
    Program(
        "looks",
        """:, popd, ls, ll, tree, wc, awk, sort, uniq, cut, tr, jq, yq, echo, printf, pwd, which, type, whereis, file,
        stat, du, df, diff, cmp, date, sleep, true, false, test, [, [[, export, set, unset, mkdir, rmdir, chmod, kill,
        pkill, killall, ps, pgrep, lsof, code, basename, dirname, realpath, readlink, printenv, column, xxd, od, for,
        while, done, fi, }, wait, read, exit, man, whoami, id, hostname, uname, uptime, free, nproc, seq, comm, base64,
        md5sum, sha256sum, shasum, mktemp, history, netstat, ss, git, jj, hg, git stash list, git stash show,
        git stash drop, pip, pip3, brew, apt, apt-get, write-host, write-output, get-childitem, select-object,
        test-path, out-string, where-object, foreach-object, measure-object""",
    ),
    Program(
        "probes",
        """source, ., open, xdg-open, gh, glab, ping, dig, nc, sqlite3, psql, mysql, redis-cli, mongosh, docker ps,
        docker images, docker inspect, docker logs, docker compose ps, docker compose logs, docker compose down,
        kubectl get, kubectl describe, kubectl logs, kubectl rollout, helm status, systemctl, journalctl""",
    ),
    Program("requests", "curl, wget, http, https, xh, invoke-webrequest, invoke-restmethod", "requested"),
    Program("interprets", "python, python3, py, node, tsx, ts-node, ruby, php, rscript, julia, lua, java"),
    Program("edits", "sed, perl"),
    Program("writes", "tee, touch, set-content, new-item, out-file"),
    Program("deletes", "rm, unlink, remove-item, git rm", "deleted"),
    Program("moves", "mv, move-item, git mv", "moved"),
    Program("copies", "cp, ln, copy-item, rsync, scp", "copied"),
    Program("restores", "git restore"),
    Program("switches", "git checkout, git switch, git bisect, gh pr checkout"),
    Program("stashes", "git stash"),
    Program("unstashes", "git stash pop, git stash apply"),
    Program("adds worktree", "git worktree add"),
    Program("resets", "git reset"),
    Program("updates", "git revert, git apply, git am, git clean, patch, tar, unzip"),
    Program("updates", "git merge, git cherry-pick", "merged"),
    Program("updates", "git pull", "pulled"),
    Program("updates", "git rebase", "rebased"),
    Program("runs hooks", "git commit, jj commit, jj describe, hg commit, svn commit", "committed"),
    Program("runs hooks", "git push, jj git push, hg push", "pushed"),
    Program(
        "acts",
        "git branch -d, git tag -d, kubectl delete, aws s3 rm, docker rm, docker rmi, docker volume rm",
        "deleted",
    ),
    Program("acts", "aws s3 cp, aws s3 sync, gsutil cp, rclone copy, docker cp, kubectl cp", "copied"),
    Program("acts", "gh pr merge, glab mr merge", "merged"),
    Program("acts", "gh pr create, glab mr create", "opened"),
    Program("acts", "gh pr edit, glab mr update", "described"),
    Program("acts", "gh pr comment, gh issue comment, gh pr review, glab mr note", "commented"),
    Program(
        "acts",
        """twine upload, gh release create, vercel, kubectl apply, helm upgrade, helm install, terraform apply,
        pulumi up, docker push, gem push, ansible-playbook""",
        "published",
    ),
    Program(
        "acts",
        """alembic upgrade, flask db upgrade, manage.py migrate, prisma migrate, prisma db push, drizzle-kit push,
        supabase db push, liquibase update, goose up, dbmate up, dotnet ef database""",
        "migrated",
    ),
    Program(
        "acts",
        "pip install, pip3 install, uv sync, uv add, brew install, apt install, apt-get install, composer require",
        "installed",
    ),
)
#: The words after which one of these takes a command of its own.
STARTERS = {"git": ("run", "foreach", "--exec", "-x"), "find": ("-exec", "-execdir"), "fd": ("-x", "-X", "--exec")}
#: The programs that take options before their subcommand, each with those that have a value.
OWN_OPTIONS = {
    "git": ("-C", "-c"),
    "kubectl": ("-n", "--namespace", "--context", "--kubeconfig"),
    "helm": ("-n", "--namespace", "--kube-context"),
    "terraform": (),
}
