"""The words of an approval, in English, Chinese and Japanese. `guard.py` says how the tags combine.

| Tag | Meaning |
|---|---|
| consent | Asks for permission, confirmation or sign-off, anywhere in the question |
| assent | Gives or withholds a go-ahead, at the start of an option's label |
| yes, offer | A bare yes as an option, and a question that offers to act: together they ask for consent |
| grave | Marks a step wherever it stands: a loss, a cost, a live system, an audience, or a safeguard set aside |
| act | A verb for a step that reaches outside, spends or destroys. It counts where it is used as a verb |
| send, outward | Together, a step that reaches other people: "open" and "issue" |
| harm, asset | Together, a step that destroys or alters something that matters: "remove" and "branch" |
| evade, safeguard | Together, a step around a protection: "skip" and "verification" |
| done | A past participle, whose object stands before it |
| lead | Stands before a verb that is used as one: "and", "I'll" |
| product | Opens a question on how the product should behave, whose descriptions describe and do not act |
| plain | No meaning: it hides a shorter phrase |
"""


def _verbs(verbs: str) -> str:
    """English verbs with their -s and -ing forms."""
    forms = []
    for verb in verbs.split():
        stem = verb.removesuffix("e")
        forms += [verb, verb + "s", verb + "es", stem + "ing", verb + verb[-1] + "ing", "re-" + verb, "auto-" + verb]
    return ",".join(forms)


def _nouns(nouns: str) -> str:
    return ",".join(noun.strip() + ending for noun in nouns.split(",") for ending in ("", "s", "es"))


def _joined(*lists: str) -> str:
    return ",".join(lists)


ENGLISH = {
    "consent": """do you approve, please approve, your approval, for approval, need approval, needs approval,
        approve this, approve the, approve these, authorize me, authorise me, sign off, sign-off, your permission,
        permission to, may i, can i, ok to, okay to, safe to, all right to, alright to, fine to, good to go, go ahead,
        go-ahead, green light, are you sure, do you confirm, please confirm, confirm that, do you accept, do you agree,
        look good, looks good, look right, looks right, look correct, look ok, sound good, lgtm, is this ok, is that ok,
        is it ok, is this okay, is that okay, is it okay, proceed anyway, continue anyway, allow me, are you ok,
        are you okay, are you happy, any objection, any objections, ready to proceed, should i proceed, shall i proceed,
        should i continue, should we proceed, shall we proceed, want to proceed, me to proceed, for real, go out,
        want to continue, shall i continue, shall we continue""",
    "assent": """proceed, confirm, confirmed, approve, approved, approval, authorize, authorise, accept, grant, deny,
        decline, cancel, abort, go ahead, do it, run it, execute, apply, hold, hold off, not yet, not now, none yet,
        looks good, lgtm, permission, keep as draft, keep local, keep it local, leave them, i'll do it,
        i'll handle, i'll run, give me the command, dry run, dry-run, prod, production""",
    "yes": "yes, yep, ok, okay, sure, allow, later, now",
    "offer": "should i, shall i, shall we, can we, want me to, like me to, ready to, ready for, time to",
    "grave": _joined(
        # A loss.
        """irreversible, irreversibly, permanently, cannot be undone, can't be undone, unrecoverable, not recoverable,
        can't be recovered, cannot be recovered,
        not backed up, no backup, without a backup, will be lost, are lost, is lost, gone for good, no way back,
        rm - rf,
        rm - r, rm - f, git clean, branch - d, migrate reset, system prune, pr create,
        reset hard, hard reset, drop table, rewrite history, rewrites history, force push, force-push,
        force-unlock""",
        # A cost.
        """credit card, will be charged, will be billed, will cost, costs money, per month, paid plan, paid tier,
        to pro,
        pro plan,
        usd, €, £, ¥""",
        # A live system.
        """terraform apply, go live, to production, to prod, on production, on prod, against production, against prod,
        from production, from prod, production database, production data, prod db, live database, live site, live data,
        live traffic, live key, real users, real customers, git push, npm publish, cargo publish, this release,
        next release, to main, to master, into main, into master, to origin, on origin, on the remote, app store,
        play store, to npm, to pypi""",
        # An audience.
        """make public, make it public, publicly, to the internet, on the pr, on the issue, on the ticket,
        their tracker, their repo, the maintainers, subscribers, email the, email them, email it, email all, to slack,
        in slack, on slack, write access, admin access, as a collaborator,
        request a review, one commit, single commit""",
        # A safeguard or a credential.
        """sudo, no-verify, no verify, insecure, outside the sandbox, your credentials, your token, your password,
        your cookies, your browser, your keychain, your ssh key""",
    ),
    "act": _joined(
        _verbs(
            """push publish unpublish deploy redeploy wipe purge destroy erase nuke overwrite pay purchase buy refund
            delete merge commit release ship submit send upload post drop discard revert rollback reset rebase squash
            amend kill terminate uninstall revoke rotate truncate prune force spend charge subscribe transfer provision
            bypass restart reboot promote tweet announce invite land tag yank retire decommission ping nudge"""
        ),
        """roll back, roll out, roll it back, roll it out, shut down, shut it down, tear down, tear it down, take down,
        take it down, cut over, fail over, scale up, scale down, clean up, throw away, blow away, get rid of,
        squash-merge, install globally, reach out""",
    ),
    "act done": """pushed, published, deployed, deleted, merged, committed, released, wiped, dropped, sent, posted,
        overwritten, removed""",
    "send": _verbs(
        """open create file raise submit post send close reply comment leave cut tag notify share trigger reopen resolve
        report assign request ask tell contact message"""
    ),
    "send done": "opened, created, filed, raised, posted, sent, closed",
    "outward": _nouns(
        """issue, ticket, pr, pull request, merge request, mr, release, email, e-mail, slack, discord, customer, github,
        gitlab, jira, linear, upstream, maintainer, gist, bug report, review thread, reporter, reviewer, vendor, team"""
    ),
    "harm": _verbs(
        """delete remove drop clear reset discard truncate recreate revoke rotate kill terminate merge flush migrate
        restore stop empty"""
    ),
    "asset": _nouns(
        """database, db, table, data, branch, worktree, bucket, volume, cluster, instance, account, repo, repository,
        backup, snapshot, history, stash, commit, credential, secret, api key, directory, directories, folder, file,
        record, row, process, container, main, master, remote, uncommitted, everything, disk, original"""
    ),
    "evade": _joined(_verbs("skip disable override break"), "turn off, switch off"),
    "safeguard": _nouns("verification, sandbox, protection, hook, signing, lock, required check, firewall, tls, ssl"),
    "lead": """and, then, or, i, i'll, we, we'll, will, also, just, now, first, only, don't, not, me to, ready to,
        want to, like to, time to, should i, shall i, shall we, can we, want me to, like me to, to, before, after,
        please, it, this, which, run, git, gh, pr, kubectl, helm, terraform, pulumi, docker, npm, cargo, aws, gcloud,
        immediately, directly, automatically, with, without, be, yes, ready for""",
    "product": """what should happen when, what should happen if, what happens when, what happens if, should users,
        should the user, can users, can a user, can the user, when a user, when the user, be able to""",
    "plain": """push notification, push notifications, push-based, server push, drop-down, drop down, drag and drop,
        drop-in, soft delete, release notes, merge sort, post request, post requests, commit message, commit messages,
        email address, password reset""",
}
CHINESE = {
    "consent": """批准, 同意, 授权, 授權, 是否继续, 是否繼續, 继续吗, 繼續嗎, 确认执行, 确认要, 确定要, 確定要, 请确认,
        請確認, 是否确认, 确认吗, 可以吗, 可以嗎, 行吗, 好吗, 是否允许, 是否可以, 能否, 是否执行, 执行吗, 开始吗,
        没问题吗, 审批, 可以开始, 是否开始, 还要吗""",
    "assent": """确认, 確認, 确定, 確定, 继续, 繼續, 批准, 同意, 授权, 拒绝, 取消, 中止, 执行, 暂不, 暫不, 先不, 再等,
        我自己, 立即, 马上""",
    "yes": "是, 是的, 好, 好的, 可以, 允许, 要, 现在, 稍后",
    "offer": "要我, 需要我, 要不要, 是否现在, 是否立即",
    "grave": _joined(
        "不可逆, 无法恢复, 不可恢复, 无法撤销, 无法找回, 無法復原, 永久, 删库, 数据丢失, 会丢失, 没有备份, 强推",
        "付费, 付費, 扣费, 充值, 续费, 美元",
        """推到, 推送到, 发布到, 部署到, 发版, 上线, 上線, 生产环境, 生產環境, 生产库, 正式环境, 正式域名, 线上,
        真实用户, 放量, 切流, 提审, 合到主干, 合入主干""",
        "对方仓库, 反馈给, 发给, 发到, 群里, 飞书群, 钉钉群, 微信群, 对外公开, 设为公开, 公网",
    ),
    "act": """推送, 发布, 發布, 發佈, 部署, 清空, 抹除, 销毁, 銷毀, 付款, 支付, 购买, 購買, 退款, 转账, 删除, 刪除,
        删掉, 合并, 合併, 提交, 发送, 發送, 上传, 上傳, 丢弃, 丟棄, 回滚, 回退, 重置, 覆盖, 覆蓋, 强制, 強制, 卸载,
        撤销, 吊销, 终止, 重启, 清理, 清除, 订阅, 绕过, 轮换, 下线, 下架, 邀请, 扩容, 格式化磁盘""",
    "send": "创建, 建立, 新建, 提交, 提, 发, 开, 关闭, 回复, 评论, 通知, 打, 联系",
    "outward": "工单, 邮件, 郵件, 客户, 标签, 合并请求, 作者, 维护者, 同事, 团队",
    "harm": "删除, 刪除, 删掉, 移除, 清除, 清理, 重置, 丢弃, 覆盖, 合并, 迁移, 重建",
    "asset": "数据库, 資料庫, 数据, 資料, 表, 分支, 文件, 檔案, 目录, 仓库, 备份, 历史, 账号, 密钥, 记录, 容器",
    "evade": "跳过, 禁用, 关掉",
    "safeguard": "证书, 签名, 沙箱, 保护, 钩子",
    "lead": "并, 並, 然后, 再, 先, 直接, 立即, 现在, 要, 是否, 将, 会, 不, 仅, 只, 全部, 后, 和, 我, 自动, 要不要",
    "product": "用户应该, 用户能否, 用户是否, 当用户, 使用者",
    "plain": """消息推送, 推送通知, 覆盖率, 软删除, 提交信息, 开发, 开始, 触发, 提供, 提示, 表示, 列表, 表单, 部署文档,
        删除按钮, 提交按钮""",
}
JAPANESE = {
    "consent": """承認, 許可, 了承, 同意, よろしい, てもいい, てもよい, ても良い, ていいですか, てよいですか,
        て良いですか, でいいですか, でよいですか, で良いですか, 大丈夫ですか, 問題ないですか, 問題ありませんか,
        構いませんか, 進めますか, 続行, 続けますか, 実行しますか, 適用しますか, 開始しますか, 出しますか""",
    "assent": """承認, 許可, 進める, 続ける, 実行, 適用, キャンセル, 中止, やめる, 保留, 拒否, お願い, 今すぐ, 見送,
        待つ, 後日, 自分で, 下書きのまま""",
    "yes": "はい, 後で",
    "offer": "ましょうか, ますか",
    "grave": _joined(
        "全削除, 消えます, 不可逆, 元に戻せ, 元には戻, 取り消せ, 復元できな, 復元できま, 完全に削除",
        "失われ, バックアップなし",
        "課金, 有料, 月額, 料金が",
        "本番, 稼働中, 顧客データ, 実データ, 審査に",
        "pr上, 全社, 誰でも, 社外, 先方, メンテナ",
    ),
    "act": """プッシュ, デプロイ, 公開, 消去, 上書き, 支払, 購入, 決済, 返金, 送金, 削除, マージ, コミット, リリース,
        送信, 投稿, アップロード, 破棄, リセット, ロールバック, 強制, アンインストール, 再起動, 失効, 初期化, 起票,
        プルリク, クローズ, 返信, 再発行, 提出, 配信, 招待, 停止, 解約""",
    "send": "作成, 作る, 立て, 出す, 送る, クローズ, 閉じ, 返信, コメント, 通知, 連絡, 共有, 報告, 流し, 打ち, 打つ",
    "outward": "イシュー, チケット, メール, 顧客, プルリクエスト, タグ, チャンネル, チーム",
    "harm": "削除, 消す, 消し, 捨て, 破棄, リセット, 初期化, マージ, 移行, 作り直",
    "asset": """データベース, データ, テーブル, ブランチ, ファイル, ディレクトリ, フォルダ, リポジトリ, バックアップ,
        履歴, アカウント, レコード""",
    "evade": "スキップ, 無効, 回避",
    "safeguard": "証明書, 署名, サンドボックス, 保護, フック",
    "product": "ユーザーが, ユーザが",
    "plain": """プッシュ通知, 論理削除, コミットメッセージ, リリースノート, 非公開, 公開鍵, 公開ボタン, 送信ボタン,
        削除ボタン, 送信時""",
}
