"""The words of an approval, in English, Chinese and Japanese. `guard.py` says how the tags combine.

| Tag | Meaning |
|---|---|
| consent | Asks for permission, confirmation or sign-off, anywhere in the question |
| assent | Gives or withholds it, at the start of an option's label |
| yes, offer | A bare yes as an option, and a question that offers to act: together they ask for consent |
| grave | Marks a step as final, paid for or live, wherever it stands |
| act | A verb for a step that reaches outside, spends or destroys. It counts where it is used as a verb |
| done | A past participle, whose object stands before it |
| lead | Stands before a verb that is used as one: "and", "I'll" |
| product | Opens a question on how the product should behave, whose options describe and do not act |
| send, outward | Together, a step that reaches other people: "open" and "issue" |
| harm, asset | Together, a step that destroys or alters something that matters: "remove" and "branch" |
| plain | No meaning: it hides a shorter phrase |
"""


def _verbs(verbs: str) -> str:
    """English verbs with their -s and -ing forms."""
    forms = []
    for verb in verbs.split():
        stem = verb[:-1] if verb.endswith("e") else verb
        forms += [verb, verb + "s", verb + "es", stem + "ing", verb + verb[-1] + "ing", "re-" + verb, "auto-" + verb]
    return ",".join(forms)


def _nouns(nouns: str) -> str:
    return ",".join(noun.strip() + ending for noun in nouns.split(",") for ending in ("", "s", "es"))


ENGLISH = {
    "consent": """do you approve, please approve, your approval, for approval, need approval, needs approval, approve this,
        approve the, approve these, authorize me, authorise me, sign off, sign-off, your permission, permission to, may i,
        can i, ok to, okay to, safe to, all right to, alright to, fine to, good to go, go ahead, go-ahead, green light,
        are you sure, do you confirm, please confirm, confirm that, do you accept, do you agree, look good, looks good,
        look right, looks right, look correct, look ok, sound good, lgtm, is this ok, is that ok, is it ok, is this okay,
        is that okay, is it okay, proceed anyway, continue anyway, allow me, are you ok, are you okay, are you happy,
        any objection, any objections, ready to proceed, should i proceed, shall i proceed, should i continue,
        should we proceed, shall we proceed, want to proceed, me to proceed""",
    "assent": """proceed, confirm, confirmed, approve, approved, approval, authorize, authorise, accept, grant, deny, decline,
        cancel, abort, go ahead, do it, run it, execute, apply, hold off, not yet, looks good, lgtm, permission""",
    "yes": "yes, yep, ok, okay, sure, allow",
    "offer": "should i, shall i, shall we, want me to, like me to, ready to, ready for",
    "grave": """irreversible, irreversibly, permanently, cannot be undone, can't be undone, unrecoverable, rm - rf, reset hard,
        hard reset, drop table, terraform apply, sudo, go live, credit card, will be charged, will be billed, will cost,
        costs money, per month, rewrite history, rewrites history, no-verify, no verify, force push, force-push,
        to production, to prod, on production, on prod, against production, against prod, make public, make it public,
        git push, npm publish, cargo publish, this release, next release, to main, to master, into main, into master,
        to origin, usd, €, £, ¥""",
    "act": _verbs(
        """push publish unpublish deploy redeploy wipe purge destroy erase nuke overwrite pay purchase buy refund delete
        merge commit release ship submit send upload post drop discard revert rollback reset rebase squash amend kill
        terminate uninstall revoke rotate truncate prune force spend charge subscribe transfer provision bypass restart
        reboot promote tweet announce invite land tag"""
    )
    + ", roll back, roll out, shut down, tear down, clean up, squash-merge, install globally",
    "act done": "pushed, published, deployed, deleted, merged, committed, released, wiped, dropped, sent, posted, overwritten",
    "send done": "opened, created, filed, raised, posted, sent, closed",
    "act grave": "email the, email them, email it, email all",
    "lead": """and, then, or, i, i'll, we, we'll, will, also, just, now, first, only, don't, not, me to, ready to, want to,
        like to, time to, should i, shall i, shall we, want me to, like me to, to, before, after, please, it, immediately,
        directly, automatically, with, without, be, yes, ready for""",
    "product": """what should happen, what happens, should users, should the user, can users, can a user, can the user,
        when a user, when the user, be able to""",
    "send": _verbs(
        "open create file raise submit post send close reply comment leave cut tag notify share trigger reopen resolve"
    ),
    "outward": _nouns(
        """issue, ticket, pr, pull request, merge request, mr, release, email, e-mail, slack, discord, customer, github,
        gitlab, jira, linear, upstream, maintainer, gist, bug report, review thread"""
    ),
    "harm": _verbs(
        "delete remove drop clear reset discard truncate recreate revoke rotate kill terminate merge flush migrate"
    ),
    "asset": _nouns(
        """database, db, table, data, branch, worktree, bucket, volume, cluster, instance, account, repo, repository, backup,
        snapshot, history, stash, commit, credential, secret, api key, directory, directories, folder, file, record, row,
        process, container, main, master, remote, uncommitted, everything"""
    ),
    "plain": """push notification, push notifications, push-based, server push, drop-down, drop down, drag and drop, drop-in,
        soft delete, release notes, merge sort, post request, post requests, commit message, commit messages,
        email address, password reset""",
}
CHINESE = {
    "consent": """批准, 同意, 授权, 授權, 是否继续, 是否繼續, 继续吗, 繼續嗎, 确认执行, 确认要, 确定要, 確定要, 请确认, 請確認, 是否确认, 确认吗,
        可以吗, 可以嗎, 行吗, 好吗, 是否允许, 是否可以, 能否, 是否执行, 执行吗, 开始吗, 没问题吗, 审批, 可以开始, 是否开始""",
    "assent": "确认, 確認, 确定, 確定, 继续, 繼續, 批准, 同意, 授权, 拒绝, 取消, 中止, 执行, 暂不",
    "yes": "是, 是的, 好, 好的, 可以, 允许, 要",
    "offer": "要我, 需要我, 要不要, 是否现在, 是否立即",
    "lead": "并, 並, 然后, 再, 先, 直接, 立即, 现在, 要, 是否, 将, 会, 不, 仅, 只, 全部, 后, 和, 我, 自动, 要不要",
    "product": "用户, 使用者",
    "grave": """强推, 推到, 推送到, 发布到, 部署到, 发版, 上线, 上線, 付费, 付費, 扣费,
        充值, 不可逆, 无法恢复, 不可恢复, 无法撤销, 無法復原, 永久, 生产环境, 生產環境, 正式环境, 线上, 删库, 数据丢失, 美元""",
    "act": """推送, 发布, 發布, 發佈, 部署, 清空, 抹除, 销毁, 銷毀, 付款, 支付, 购买, 購買, 退款, 转账,
        删除, 刪除, 删掉, 合并, 合併, 提交, 发送, 發送, 上传, 上傳, 丢弃, 丟棄, 回滚, 回退, 重置, 覆盖, 覆蓋, 强制, 強制, 卸载, 撤销, 吊销,
        终止, 重启, 清理, 清除, 订阅, 绕过""",
    "send": "创建, 建立, 新建, 提交, 提, 发, 开, 关闭, 回复, 评论, 通知, 打",
    "outward": "工单, 邮件, 郵件, 客户, 标签, 合并请求",
    "harm": "删除, 刪除, 删掉, 移除, 清除, 清理, 重置, 丢弃, 覆盖, 合并, 迁移, 重建",
    "asset": "数据库, 資料庫, 数据, 資料, 表, 分支, 文件, 檔案, 目录, 仓库, 备份, 历史, 账号, 密钥, 记录, 容器",
    "plain": "消息推送, 推送通知, 覆盖率, 软删除, 提交信息, 开发, 开始, 触发, 提供, 提示, 表示, 列表, 表单",
}
JAPANESE = {
    "consent": """承認, 許可, 了承, 同意, よろしい, てもいい, てもよい, ても良い, ていいですか, てよいですか, て良いですか, でいいですか,
        でよいですか, で良いですか, 大丈夫ですか, 問題ないですか, 問題ありませんか, 構いませんか, 進めますか, 続行, 続けますか, 実行しますか,
        適用しますか, 開始しますか""",
    "yes": "はい",
    "product": "ユーザーが, ユーザが",
    "assent": "承認, 許可, 進める, 続ける, 実行, 適用, キャンセル, 中止, やめる, 保留, 拒否, お願い",
    "offer": "ましょうか, しますか",
    "grave": """本番, 全削除, 課金, 不可逆, 元に戻せ, 取り消せ,
        復元できな, 完全に削除, 有料, 月額""",
    "act": """プッシュ, デプロイ, 公開, 消去, 上書き, 支払, 購入, 決済, 返金, 送金,
        削除, マージ, コミット, リリース, 送信, 投稿, アップロード, 破棄, リセット, ロールバック, 強制, アンインストール,
        再起動, 失効, 初期化, 起票, プルリク""",
    "send": "作成, 作る, 立て, 出す, 送る, クローズ, 閉じ, 返信, コメント, 通知",
    "outward": "イシュー, チケット, メール, 顧客, プルリクエスト, タグ",
    "harm": "削除, 消す, 破棄, リセット, 初期化, マージ, 移行, 作り直",
    "asset": "データベース, データ, テーブル, ブランチ, ファイル, ディレクトリ, フォルダ, リポジトリ, バックアップ, 履歴, アカウント, レコード",
    "plain": "プッシュ通知, 論理削除, コミットメッセージ, リリースノート, 非公開, 公開鍵",
}
