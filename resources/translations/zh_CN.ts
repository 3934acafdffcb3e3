<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
<context>
    <name></name>
    <message id="a2a.choose_another_port">
        <source>Choose another.</source>
        <translation>请换一个。</translation>
    </message>
    <message id="a2a.port_unusable">
        <source>Port {port} cannot be used: {reason}.</source>
        <translation>无法使用端口 {port}：{reason}。</translation>
    </message>
    <message id="advice.check_path">
        <source>Check the path and its permissions.</source>
        <translation>请检查路径及其权限。</translation>
    </message>
    <message id="advice.choose_another_name">
        <source>Choose another name.</source>
        <translation>请换一个名称。</translation>
    </message>
    <message id="advice.free_space">
        <source>Free some space, then try again.</source>
        <translation>请腾出一些空间后重试。</translation>
    </message>
    <message id="advice.report">
        <source>Try again; if it repeats, report it.</source>
        <translation>请重试；如果反复出现，请报告此问题。</translation>
    </message>
    <message id="advice.retry">
        <source>Retry.</source>
        <translation>请重试。</translation>
    </message>
    <message id="advice.retry_or_change_model">
        <source>Retry, or choose another model.</source>
        <translation>请重试，或换一个模型。</translation>
    </message>
    <message id="agent.already_declined">
        <source>The user has already declined this very call.</source>
        <translation>用户已经拒绝过同一个调用。</translation>
    </message>
    <message id="agent.ask_again">
        <source>Ask again in other words, or for less at a time.</source>
        <translation>请换个说法，或一次少问一些。</translation>
    </message>
    <message id="agent.ask_for_less">
        <source>Ask for less at a time, or raise the agent&apos;s limits.</source>
        <translation>请一次少提一些要求，或提高智能体的限额。</translation>
    </message>
    <message id="agent.bad_image">
        <source>{name} could not be read as an image.</source>
        <translation>无法把 {name} 作为图片读取。</translation>
    </message>
    <message id="agent.call_limit">
        <source>Not run, nor any after it: {count} calls at a time is the limit.</source>
        <translation>此调用及之后的调用都未运行：一次最多 {count} 个。</translation>
    </message>
    <message id="agent.cannot_see">
        <source>{model} cannot see images, so it gets only the text that OCR finds in them.</source>
        <translation>{model} 看不了图片，因此只会收到 OCR 识别出的文字。</translation>
    </message>
    <message id="agent.cut_off">
        <source>The answer reached the model&apos;s length limit and was cut off.</source>
        <translation>回答达到了模型的长度上限，已被截断。</translation>
    </message>
    <message id="agent.images_not_agreed">
        <source>You did not agree to send images to {provider}, so it gets only their text.</source>
        <translation>你没有同意把图片发给 {provider}，因此它只会收到图片中的文字。</translation>
    </message>
    <message id="agent.local_only_image">
        <source>A local-only image was not sent.</source>
        <translation>一张仅限本地的图片没有发送。</translation>
    </message>
    <message id="agent.local_only_not_searched">
        <source>Local-only collections were not searched, because the answer leaves this computer.</source>
        <translation>回答会离开这台电脑，因此没有搜索仅限本地的资料集。</translation>
    </message>
    <message id="agent.looped">
        <source>The model began to repeat itself, so the answer was ended.</source>
        <translation>模型开始重复，回答已结束。</translation>
    </message>
    <message id="agent.model_call_limit">
        <source>The turn reached its limit of {count} model calls.</source>
        <translation>本轮已达到 {count} 次模型调用的上限。</translation>
    </message>
    <message id="agent.more_not_read">
        <source>Nor were {count} more files.</source>
        <translation>另有 {count} 个文件也未读取。</translation>
    </message>
    <message id="agent.no_answer">
        <source>The model gave no answer.</source>
        <translation>模型没有给出回答。</translation>
    </message>
    <message id="agent.no_summary">
        <source>The model wrote no summary of this long chat.</source>
        <translation>模型没能概括这个长对话。</translation>
    </message>
    <message id="agent.not_read">
        <source>{name} was not read ({reason}).</source>
        <translation>未读取 {name}（{reason}）。</translation>
    </message>
    <message id="agent.only_reasoned">
        <source>The model ran out of room while reasoning.</source>
        <translation>模型在思考时用完了长度。</translation>
    </message>
    <message id="agent.passages_left_out">
        <source>Some passages were left out to fit the model&apos;s context.</source>
        <translation>为适应模型的上下文，省略了一些段落。</translation>
    </message>
    <message id="agent.prompt_cut">
        <source>The server read only {read:,} of about {size:,.0f} prompt tokens.</source>
        <translation>提示词约有 {size:,.0f} Token，服务器只读取了 {read:,} 个。</translation>
    </message>
    <message id="agent.prompt_size">
        <source>it has about {size:,.0f} tokens, and the context holds {context:,}</source>
        <translation>它约有 {size:,.0f} Token，而上下文只能容纳 {context:,}</translation>
    </message>
    <message id="agent.repeated_call">
        <source>The model kept repeating a tool call, so it was stopped.</source>
        <translation>模型不断重复同一个工具调用，已被停止。</translation>
    </message>
    <message id="agent.retry_or_new_chat">
        <source>Retry, or start a new chat.</source>
        <translation>请重试，或开始新对话。</translation>
    </message>
    <message id="agent.round_limit">
        <source>The limit of {count} rounds of tool calls was reached.</source>
        <translation>已达到 {count} 轮工具调用的上限。</translation>
    </message>
    <message id="agent.server_down">
        <source>The tools of {server} are not available.</source>
        <translation>{server} 的工具不可用。</translation>
    </message>
    <message id="agent.server_starting">
        <source>It is still starting.</source>
        <translation>它还在启动。</translation>
    </message>
    <message id="agent.set_context">
        <source>Set this endpoint&apos;s real context size on the Models page, then retry.</source>
        <translation>请在“模型”页设置此端点实际的上下文长度，然后重试。</translation>
    </message>
    <message id="agent.token_limit">
        <source>The turn reached its limit of {count:,} tokens.</source>
        <translation>本轮已达到 {count:,} Token 的上限。</translation>
    </message>
    <message id="agent.too_many_images">
        <source>Only the first {count} images are shown to the model.</source>
        <translation>只有前 {count} 张图片会提供给模型。</translation>
    </message>
    <message id="agent.unknown_files">
        <source>Not among the files that can be searched here: {names}</source>
        <translation>不在此处可搜索的文件之中：{names}</translation>
    </message>
    <message id="agent.unread_files">
        <source>Not searched, because they have not been read yet: {count:,} of your files.</source>
        <translation>你有 {count:,} 个文件尚未读取，因此没有搜索它们。</translation>
    </message>
    <message id="agent.unread_scans">
        <source>Scanned pages that may matter here have not been read yet: {count:,}.</source>
        <translation>有 {count:,} 页可能相关的扫描页尚未识别。</translation>
    </message>
    <message id="agent_file.bad_condition">
        <source>A condition needs a key that a node writes, and a test</source>
        <translation>条件需要一个由节点写入的键，以及一项判断</translation>
    </message>
    <message id="agent_file.bad_name">
        <source>The name must be one line of text</source>
        <translation>名称必须是单行文字</translation>
    </message>
    <message id="agent_file.bad_node">
        <source>A node needs exactly one of “agent”, “tool” and “ask”, and a name other than “{end}”</source>
        <translation>节点必须恰好有“agent”、“tool”、“ask”之一，且名称不能是“{end}”</translation>
    </message>
    <message id="agent_file.bad_reducer">
        <source>A reducer is one of: {names}</source>
        <translation>归并方式只能是：{names}</translation>
    </message>
    <message id="agent_file.bad_value">
        <source>“{key}” is not valid: {problem}</source>
        <translation>“{key}”无效：{problem}</translation>
    </message>
    <message id="agent_file.edge_never_taken">
        <source>This edge is never taken: an earlier one from the same place always is</source>
        <translation>这条边永远不会被选中：同一起点更靠前的边总是先被选中</translation>
    </message>
    <message id="agent_file.endless_loop">
        <source>The loop {loop} needs an edge with a “limit”</source>
        <translation>循环 {loop} 需要一条带“limit”的边</translation>
    </message>
    <message id="agent_file.fault_at_line">
        <source>{source}, line {line}: {fault}.</source>
        <translation>{source}，第 {line} 行：{fault}。</translation>
    </message>
    <message id="agent_file.graph_and_team">
        <source>“team: graph” and “graph:” go together</source>
        <translation>“team: graph”和“graph:”必须同时出现</translation>
    </message>
    <message id="agent_file.key_not_written">
        <source>No node writes “{key}”</source>
        <translation>没有节点写入“{key}”</translation>
    </message>
    <message id="agent_file.key_twice">
        <source>“{key}” is given twice</source>
        <translation>“{key}”出现了两次</translation>
    </message>
    <message id="agent_file.members_without_team">
        <source>Members need “team: swarm”, “supervisor” or “graph”</source>
        <translation>有成员时需要写明“team: swarm”、“supervisor”或“graph”</translation>
    </message>
    <message id="agent_file.missing_setting">
        <source>“{key}” is missing</source>
        <translation>缺少“{key}”</translation>
    </message>
    <message id="agent_file.name_twice">
        <source>The name “{name}” is used twice</source>
        <translation>名称“{name}”用了两次</translation>
    </message>
    <message id="agent_file.no_node_named">
        <source>It names no node</source>
        <translation>它没有指定节点</translation>
    </message>
    <message id="agent_file.no_tabs">
        <source>{problem}; indent with spaces, not tabs</source>
        <translation>{problem}；请用空格缩进，不要用制表符</translation>
    </message>
    <message id="agent_file.not_a_mapping">
        <source>It must have lines such as “name: Helper”</source>
        <translation>它必须含有“name: Helper”这样的行</translation>
    </message>
    <message id="agent_file.not_a_member">
        <source>“{agent}” is not among the members</source>
        <translation>“{agent}”不在成员之中</translation>
    </message>
    <message id="agent_file.parallel_overwrite">
        <source>These nodes run together and would overwrite each other&apos;s “{key}”; give it a reducer</source>
        <translation>这些节点同时运行，会互相覆盖“{key}”；请为它指定归并方式</translation>
    </message>
    <message id="agent_file.quote_braces">
        <source>Put text that begins with {{{{ in quotes</source>
        <translation>以 {{{{ 开头的文字请加上引号</translation>
    </message>
    <message id="agent_file.quote_colon">
        <source>{problem}; put text with a colon in quotes</source>
        <translation>{problem}；含冒号的文字请加上引号</translation>
    </message>
    <message id="agent_file.quote_star">
        <source>{problem}; put * in quotes</source>
        <translation>{problem}；请给 * 加上引号</translation>
    </message>
    <message id="agent_file.remote_settings">
        <source>A remote agent has its own model, instructions, tools and team</source>
        <translation>远程智能体有它自己的模型、指令、工具和团队</translation>
    </message>
    <message id="agent_file.sentence_at_line">
        <source>{source}, line {line}: {fault}</source>
        <translation>{source}，第 {line} 行：{fault}</translation>
    </message>
    <message id="agent_file.team_size">
        <source>A supervisor needs a member, a swarm two, and no team may have over {most}</source>
        <translation>主管至少需要一名成员，接力至少两名，任何团队不得超过 {most} 名</translation>
    </message>
    <message id="agent_file.the_agent">
        <source>The agent</source>
        <translation>该智能体</translation>
    </message>
    <message id="agent_file.too_deep">
        <source>It is nested too deeply</source>
        <translation>嵌套层级过深</translation>
    </message>
    <message id="agent_file.too_large">
        <source>It has over {values:,} values, or is nested over {depth} deep</source>
        <translation>它的值超过 {values:,} 个，或嵌套超过 {depth} 层</translation>
    </message>
    <message id="agent_file.too_long">
        <source>{source} has over {most:,} characters.</source>
        <translation>{source} 超过了 {most:,} 个字符。</translation>
    </message>
    <message id="agent_file.tool_not_given">
        <source>“{tool}” is not among the team&apos;s tools</source>
        <translation>“{tool}”不在团队的工具之中</translation>
    </message>
    <message id="agent_file.unknown_node">
        <source>There is no node “{name}”</source>
        <translation>没有节点“{name}”</translation>
    </message>
    <message id="agent_file.unknown_setting">
        <source>“{key}” is not a setting</source>
        <translation>“{key}”不是有效的设置项</translation>
    </message>
    <message id="agent_file.unreachable_node">
        <source>Nothing leads to “{name}”</source>
        <translation>没有边通向“{name}”</translation>
    </message>
    <message id="agents.bad_case">
        <source>A test case needs a question, and a text, tool or source to expect.</source>
        <translation>测试用例需要一个问题，以及预期的文字、工具或来源。</translation>
    </message>
    <message id="agents.bad_share">
        <source>The share must be from 0 to 100%.</source>
        <translation>比例必须在 0 到 100% 之间。</translation>
    </message>
    <message id="agents.bad_trial">
        <source>A trial is a version of an agent that exists, under the same name.</source>
        <translation>试用版本必须属于已有的智能体，且名称相同。</translation>
    </message>
    <message id="agents.case_lacks_call">
        <source>{tool} was not called.</source>
        <translation>没有调用 {tool}。</translation>
    </message>
    <message id="agents.case_lacks_citation">
        <source>{source} was not cited.</source>
        <translation>没有引用 {source}。</translation>
    </message>
    <message id="agents.case_lacks_text">
        <source>The answer lacks “{text}”.</source>
        <translation>回答中没有“{text}”。</translation>
    </message>
    <message id="agents.enter_as_token">
        <source>Enter it as the token instead.</source>
        <translation>请把它填在令牌一栏。</translation>
    </message>
    <message id="agents.example_stays">
        <source>An example cannot be deleted.</source>
        <translation>示例不能删除。</translation>
    </message>
    <message id="agents.exists">
        <source>An agent named “{name}” exists already.</source>
        <translation>已有名为“{name}”的智能体。</translation>
    </message>
    <message id="agents.known">
        <source>The agents are: {names}.</source>
        <translation>现有智能体：{names}。</translation>
    </message>
    <message id="agents.mend_it">
        <source>Mend it on the Agents page.</source>
        <translation>请在“智能体”页修正。</translation>
    </message>
    <message id="agents.no_cases">
        <source>“{name}” has no test cases yet.</source>
        <translation>“{name}”还没有测试用例。</translation>
    </message>
    <message id="agents.no_version">
        <source>The agent has no version {number}.</source>
        <translation>该智能体没有版本 {number}。</translation>
    </message>
    <message id="agents.node_gave_no_number">
        <source>The node {node} gave no number.</source>
        <translation>节点 {node} 没有给出数字。</translation>
    </message>
    <message id="agents.password_in_address">
        <source>The address holds a password.</source>
        <translation>地址中含有密码。</translation>
    </message>
    <message id="agents.retry_or_change_task">
        <source>Retry, or change its task.</source>
        <translation>请重试，或修改它的任务。</translation>
    </message>
    <message id="agents.same_name">
        <source>{file} has the same name as {other}.</source>
        <translation>{file} 与 {other} 同名。</translation>
    </message>
    <message id="agents.unknown">
        <source>There is no agent named “{name}”.</source>
        <translation>没有名为“{name}”的智能体。</translation>
    </message>
    <message id="agents.unreadable">
        <source>{file} cannot be read: {error}.</source>
        <translation>无法读取 {file}：{error}。</translation>
    </message>
    <message id="answer.general_knowledge">
        <source>General knowledge, not from your files</source>
        <translation>来自通用知识，并非出自你的文件</translation>
    </message>
    <message id="answer.share_read">
        <source>Read {read:,} of {total:,} files</source>
        <translation>已读 {total:,} 个文件中的 {read:,} 个</translation>
    </message>
    <message id="answer.unsupported">
        <source>Not matched to your files</source>
        <translation>未能与你的文件对上</translation>
    </message>
    <message id="audit.answer">
        <source>{model}: {prompt:,} tokens in ({cached:,} cached), {completion:,} out. {text}</source>
        <translation>{model}：输入 {prompt:,} Token（命中缓存 {cached:,}），输出 {completion:,}。{text}</translation>
    </message>
    <message id="audit.answered">
        <source>answered</source>
        <translation>已回答</translation>
    </message>
    <message id="audit.approve">
        <source>approve</source>
        <translation>批准</translation>
    </message>
    <message id="audit.assistant">
        <source>assistant</source>
        <translation>助手</translation>
    </message>
    <message id="audit.disliked">
        <source>Disliked</source>
        <translation>差评</translation>
    </message>
    <message id="audit.done">
        <source>done</source>
        <translation>完成</translation>
    </message>
    <message id="audit.door">
        <source>door</source>
        <translation>出口</translation>
    </message>
    <message id="audit.edit">
        <source>edit</source>
        <translation>修改后批准</translation>
    </message>
    <message id="audit.erased">
        <source>(erased)</source>
        <translation>（已清除）</translation>
    </message>
    <message id="audit.error">
        <source>error</source>
        <translation>出错</translation>
    </message>
    <message id="audit.failed">
        <source>failed</source>
        <translation>失败</translation>
    </message>
    <message id="audit.finished">
        <source>{outcome} in {seconds:.2f} s: {text}</source>
        <translation>{outcome}，用时 {seconds:.2f} 秒：{text}</translation>
    </message>
    <message id="audit.gate">
        <source>gate</source>
        <translation>审批</translation>
    </message>
    <message id="audit.grant">
        <source>grant</source>
        <translation>授权</translation>
    </message>
    <message id="audit.guarded">
        <source>{action} ({stage}).</source>
        <translation>{action}（{stage}）。</translation>
    </message>
    <message id="audit.held">
        <source>Waits for the user</source>
        <translation>等待用户</translation>
    </message>
    <message id="audit.images">
        <source>{count} images</source>
        <translation>{count} 张图片</translation>
    </message>
    <message id="audit.input">
        <source>input</source>
        <translation>输入</translation>
    </message>
    <message id="audit.library">
        <source>library</source>
        <translation>资料库</translation>
    </message>
    <message id="audit.liked">
        <source>Liked</source>
        <translation>好评</translation>
    </message>
    <message id="audit.made_room">
        <source>Made room in the context</source>
        <translation>已在上下文中腾出空间</translation>
    </message>
    <message id="audit.model">
        <source>model</source>
        <translation>模型</translation>
    </message>
    <message id="audit.more_sources">
        <source>{earlier}; {source}</source>
        <translation>{earlier}；{source}</translation>
    </message>
    <message id="audit.ok">
        <source>ok</source>
        <translation>成功</translation>
    </message>
    <message id="audit.original">
        <source>Original: {text}</source>
        <translation>原文：{text}</translation>
    </message>
    <message id="audit.output">
        <source>output</source>
        <translation>输出</translation>
    </message>
    <message id="audit.passages">
        <source>{count} passages</source>
        <translation>{count} 个段落</translation>
    </message>
    <message id="audit.policy">
        <source>policy</source>
        <translation>策略</translation>
    </message>
    <message id="audit.rating_removed">
        <source>Rating removed</source>
        <translation>已取消评价</translation>
    </message>
    <message id="audit.reject">
        <source>reject</source>
        <translation>拒绝</translation>
    </message>
    <message id="audit.rejected">
        <source>rejected</source>
        <translation>已拒绝</translation>
    </message>
    <message id="audit.request_erased">
        <source>That request was erased with its conversation.</source>
        <translation>该请求已随其对话一起清除。</translation>
    </message>
    <message id="audit.respond">
        <source>respond</source>
        <translation>代为回复</translation>
    </message>
    <message id="audit.results">
        <source>results</source>
        <translation>结果</translation>
    </message>
    <message id="audit.retrieved">
        <source>{count} passages: {sources}</source>
        <translation>{count} 个段落：{sources}</translation>
    </message>
    <message id="audit.router">
        <source>router</source>
        <translation>路由</translation>
    </message>
    <message id="audit.sent">
        <source>Sent to {provider}</source>
        <translation>已发送给 {provider}</translation>
    </message>
    <message id="audit.started">
        <source>Started</source>
        <translation>已开始</translation>
    </message>
    <message id="audit.stopped">
        <source>stopped</source>
        <translation>已停止</translation>
    </message>
    <message id="audit.task">
        <source>To {member}: {task}</source>
        <translation>交给 {member}：{task}</translation>
    </message>
    <message id="audit.team">
        <source>team</source>
        <translation>团队</translation>
    </message>
    <message id="audit.tool">
        <source>tool</source>
        <translation>工具</translation>
    </message>
    <message id="audit.undone">
        <source>Undone</source>
        <translation>已撤销</translation>
    </message>
    <message id="audit.unknown">
        <source>unknown</source>
        <translation>未知</translation>
    </message>
    <message id="audit.user">
        <source>user</source>
        <translation>用户</translation>
    </message>
    <message id="audit.version">
        <source>Version {number}</source>
        <translation>版本 {number}</translation>
    </message>
    <message id="backup.choose_another_folder">
        <source>Choose another folder.</source>
        <translation>请选择其他文件夹。</translation>
    </message>
    <message id="backup.close_other">
        <source>Close its window and its servers, then try again.</source>
        <translation>请关闭它的窗口和服务后重试。</translation>
    </message>
    <message id="backup.damaged">
        <source>{path} is not a Deskhand backup, or is damaged.</source>
        <translation>{path} 不是 Deskhand 的备份，或已损坏。</translation>
    </message>
    <message id="backup.data_in_use">
        <source>Another Deskhand is using this data.</source>
        <translation>另一个 Deskhand 正在使用这些数据。</translation>
    </message>
    <message id="backup.in_data_folder">
        <source>A backup cannot lie in Deskhand&apos;s data folder.</source>
        <translation>备份不能放在 Deskhand 的数据文件夹中。</translation>
    </message>
    <message id="backup.nothing_changed">
        <source>Nothing was changed.</source>
        <translation>没有做任何更改。</translation>
    </message>
    <message id="backup.secrets_left_out">
        <source>The secrets of the server “{name}” were left out.</source>
        <translation>服务器“{name}”的密钥未包含在内。</translation>
    </message>
    <message id="backup.servers_left_out">
        <source>mcp.json was left out: {error}</source>
        <translation>未包含 mcp.json：{error}</translation>
    </message>
    <message id="backup.too_large">
        <source>The backup does not fit on the disk.</source>
        <translation>磁盘放不下这个备份。</translation>
    </message>
    <message id="calculator.factorial">
        <source>factorial takes a whole number from 0 to {most}</source>
        <translation>factorial 只接受 0 到 {most} 的整数</translation>
    </message>
    <message id="calculator.failed">
        <source>That cannot be calculated: {reason}.</source>
        <translation>无法计算：{reason}。</translation>
    </message>
    <message id="calculator.infinite">
        <source>the result is infinite</source>
        <translation>结果为无穷大</translation>
    </message>
    <message id="calculator.no_result">
        <source>That has no real result, or one that is too large.</source>
        <translation>它没有实数结果，或结果过大。</translation>
    </message>
    <message id="calculator.not_arithmetic">
        <source>“{text}” is not arithmetic</source>
        <translation>“{text}”不是算式</translation>
    </message>
    <message id="calculator.separators">
        <source>Leave out thousands separators, and put a space after a comma between arguments.</source>
        <translation>请去掉千位分隔符，并在参数之间的逗号后加空格。</translation>
    </message>
    <message id="calculator.too_long">
        <source>The expression has over {most:,} characters.</source>
        <translation>表达式超过了 {most:,} 个字符。</translation>
    </message>
    <message id="calculator.use">
        <source>Use numbers, + - * / ^ % and {functions}.</source>
        <translation>请使用数字、+ - * / ^ % 以及 {functions}。</translation>
    </message>
    <message id="calculator.zero">
        <source>That divides by zero.</source>
        <translation>除数为零。</translation>
    </message>
    <message id="cells.calculated">
        <source>Deskhand calculated this from the figures that it names.</source>
        <translation>Deskhand 根据所注明的数字算出了这个结果。</translation>
    </message>
    <message id="cells.looked_up">
        <source>Deskhand took this from the row and column that it names.</source>
        <translation>Deskhand 从所注明的行和列中取出了这个数字。</translation>
    </message>
    <message id="chat.attach_it">
        <source>Attach it as a file.</source>
        <translation>请把它作为文件附加。</translation>
    </message>
    <message id="chat.busy">
        <source>This conversation is still being answered.</source>
        <translation>此对话仍在回答中。</translation>
    </message>
    <message id="chat.empty">
        <source>The message is empty.</source>
        <translation>消息是空的。</translation>
    </message>
    <message id="chat.images_unmasked">
        <source>Images cannot be masked, so {provider} would see all that is in them.</source>
        <translation>图片无法脱敏，{provider} 会看到其中的全部内容。</translation>
    </message>
    <message id="chat.needs_title">
        <source>A conversation needs a title.</source>
        <translation>对话需要标题。</translation>
    </message>
    <message id="chat.nothing_to_undo">
        <source>That call has no file change to undo.</source>
        <translation>该调用没有可撤销的文件修改。</translation>
    </message>
    <message id="chat.too_long">
        <source>The message has over {most:,} characters.</source>
        <translation>消息超过了 {most:,} 个字符。</translation>
    </message>
    <message id="chat.wait_or_stop">
        <source>Wait, or stop it.</source>
        <translation>请等待，或停止它。</translation>
    </message>
    <message id="check.absent">
        <source>“{value}” was not found in the matching passages.</source>
        <translation>在相符的段落中没有找到“{value}”。</translation>
    </message>
    <message id="check.cell_found">
        <source>Table figures were compared by row and column.</source>
        <translation>表格中的数字已按行和列核对。</translation>
    </message>
    <message id="check.computed">
        <source>Its figure is the result of this calculation on figures in the source.</source>
        <translation>其中的数字是用来源中的数字按此算式算出的。</translation>
    </message>
    <message id="check.denied">
        <source>The closest line has the question&apos;s words with a negation.</source>
        <translation>最接近的原文含有问题中的词，并带有否定。</translation>
    </message>
    <message id="check.elsewhere">
        <source>The closest line has “{instead}” where this has “{value}”.</source>
        <translation>这句话写的是“{value}”，而最接近的原文是“{instead}”。</translation>
    </message>
    <message id="check.from_query">
        <source>Its figures were found in the result of this query.</source>
        <translation>其中的数字已在此查询的结果中找到。</translation>
    </message>
    <message id="check.marker_for_value">
        <source>The model wrote a citation in place of a value.</source>
        <translation>模型在应写数值的地方写了引用。</translation>
    </message>
    <message id="check.negation">
        <source>This and the closest line differ by a negation.</source>
        <translation>这句话与最接近的原文相差一个否定。</translation>
    </message>
    <message id="check.no_lines">
        <source>No lines that say this were found in the passages.</source>
        <translation>在段落中没有找到这样说的内容。</translation>
    </message>
    <message id="check.no_scale">
        <source>The table does not give the scale of “{figure}”.</source>
        <translation>表格没有给出“{figure}”的数量级。</translation>
    </message>
    <message id="check.nothing_to_compare">
        <source>Not checked: the source is in another language, and this has no figure, date or name to compare.</source>
        <translation>未核对：来源使用另一种语言，而这句话没有可供核对的数字、日期或名称。</translation>
    </message>
    <message id="check.other_cell">
        <source>“{value}” stands in another row or column of the table: {place}.</source>
        <translation>“{value}”位于表格的另一行或另一列：{place}。</translation>
    </message>
    <message id="check.other_language">
        <source>The source is in another language, so only figures, dates and names in Latin letters were compared.</source>
        <translation>来源使用另一种语言，因此只核对了数字、日期和拉丁字母的名称。</translation>
    </message>
    <message id="check.too_long">
        <source>Not checked: the sentence has more than {limit:,} characters.</source>
        <translation>未核对：这句话超过 {limit:,} 个字符。</translation>
    </message>
    <message id="check.unrelated">
        <source>“{value}” was found only in lines about something else.</source>
        <translation>“{value}”只出现在与此无关的内容中。</translation>
    </message>
    <message id="check.values_found">
        <source>Its figures, dates and names were found in the source.</source>
        <translation>其中的数字、日期和名称已在来源中找到。</translation>
    </message>
    <message id="check.words_found">
        <source>Words shared with the source: {shared} of {total}.</source>
        <translation>与来源相同的词：{total} 个中有 {shared} 个。</translation>
    </message>
    <message id="doctor.agent_and_skill_count">
        <source>Agents: {agents}. Skills: {skills}.</source>
        <translation>智能体：{agents}。技能：{skills}。</translation>
    </message>
    <message id="doctor.agents_and_skills">
        <source>Agents and skills</source>
        <translation>智能体与技能</translation>
    </message>
    <message id="doctor.data_folder">
        <source>Data folder</source>
        <translation>数据文件夹</translation>
    </message>
    <message id="doctor.database">
        <source>Database</source>
        <translation>数据库</translation>
    </message>
    <message id="doctor.database_damaged">
        <source>The database is damaged.</source>
        <translation>数据库已损坏。</translation>
    </message>
    <message id="doctor.database_intact">
        <source>The database and its log are intact.</source>
        <translation>数据库及其日志完好。</translation>
    </message>
    <message id="doctor.default_model">
        <source>Default model</source>
        <translation>默认模型</translation>
    </message>
    <message id="doctor.download_source">
        <source>Download source</source>
        <translation>下载源</translation>
    </message>
    <message id="doctor.free_space">
        <source>{folder}, with {gigabytes:.0f} GB free.</source>
        <translation>{folder}，剩余 {gigabytes:.0f} GB。</translation>
    </message>
    <message id="doctor.index_repaired">
        <source>The index of “{name}” was repaired.</source>
        <translation>“{name}”的索引已修复。</translation>
    </message>
    <message id="doctor.keyring">
        <source>Keyring</source>
        <translation>密钥环</translation>
    </message>
    <message id="doctor.library">
        <source>Library</source>
        <translation>资料库</translation>
    </message>
    <message id="doctor.library_totals">
        <source>Files: {files:,}. Passages: {passages:,}.</source>
        <translation>文件：{files:,}。段落：{passages:,}。</translation>
    </message>
    <message id="doctor.log_altered">
        <source>The log was altered: event {event} does not match its hashes.</source>
        <translation>日志被改动过：事件 {event} 与其哈希值不符。</translation>
    </message>
    <message id="doctor.low_disk">
        <source>The disk of {folder} has only {megabytes:.0f} MB free.</source>
        <translation>{folder} 所在的磁盘只剩 {megabytes:.0f} MB。</translation>
    </message>
    <message id="doctor.mcp_servers">
        <source>MCP servers</source>
        <translation>MCP 服务器</translation>
    </message>
    <message id="doctor.missing_folder">
        <source>{path} is missing.</source>
        <translation>找不到 {path}。</translation>
    </message>
    <message id="doctor.named_problem">
        <source>{name}: {problem}</source>
        <translation>{name}：{problem}</translation>
    </message>
    <message id="doctor.no_keyring">
        <source>There is no system keyring, so keys are kept only until Deskhand quits.</source>
        <translation>没有系统密钥环，密钥只保留到 Deskhand 退出。</translation>
    </message>
    <message id="doctor.no_office">
        <source>LibreOffice was not found. Only .doc, .ppt and WPS files need it.</source>
        <translation>没有找到 LibreOffice。只有 .doc、.ppt 和 WPS 文件需要它。</translation>
    </message>
    <message id="doctor.no_proxy">
        <source>No proxy is used.</source>
        <translation>未使用代理。</translation>
    </message>
    <message id="doctor.not_writable">
        <source>{folder} cannot be written to.</source>
        <translation>无法写入 {folder}。</translation>
    </message>
    <message id="doctor.ollama_absent">
        <source>Ollama was not found.</source>
        <translation>没有找到 Ollama。</translation>
    </message>
    <message id="doctor.ollama_running">
        <source>Ollama is running.</source>
        <translation>Ollama 正在运行。</translation>
    </message>
    <message id="doctor.ollama_stopped">
        <source>Ollama is installed, and not running.</source>
        <translation>Ollama 已安装，但没有运行。</translation>
    </message>
    <message id="doctor.pdf_and_ocr">
        <source>PDF and OCR</source>
        <translation>PDF 与 OCR</translation>
    </message>
    <message id="doctor.proxy">
        <source>Proxy</source>
        <translation>代理</translation>
    </message>
    <message id="doctor.reachable">
        <source>{url} can be reached.</source>
        <translation>可以连接 {url}。</translation>
    </message>
    <message id="doctor.restore">
        <source>Restore it from a backup.</source>
        <translation>请从备份恢复。</translation>
    </message>
    <message id="doctor.runtime">
        <source>Built-in runtime</source>
        <translation>内置运行时</translation>
    </message>
    <message id="doctor.search_engine">
        <source>Search engine</source>
        <translation>搜索引擎</translation>
    </message>
    <message id="doctor.server_count">
        <source>Servers that are set up: {count}.</source>
        <translation>已配置的服务器：{count}。</translation>
    </message>
    <message id="doctor.the_download_source">
        <source>The download source</source>
        <translation>下载源</translation>
    </message>
    <message id="doctor.timed_out">
        <source>It did not answer in {seconds} s.</source>
        <translation>{seconds} 秒内没有响应。</translation>
    </message>
    <message id="doctor.unread_files">
        <source>Not read: {count:,}. The Library page says why.</source>
        <translation>未读取：{count:,}。原因见“资料库”页。</translation>
    </message>
    <message id="doctor.version">
        <source>Version</source>
        <translation>版本</translation>
    </message>
    <message id="document.bad_address">
        <source>damaged: {address} is no cell</source>
        <translation>已损坏：{address} 不是有效的单元格</translation>
    </message>
    <message id="document.bad_name">
        <source>cannot be opened: its name is in an unknown encoding, so rename it</source>
        <translation>无法打开：文件名使用了未知的编码，请重命名</translation>
    </message>
    <message id="document.cannot_open">
        <source>cannot be opened: {reason}</source>
        <translation>无法打开：{reason}</translation>
    </message>
    <message id="document.cloud_link">
        <source>only a link to Google Drive: download the document as a file to read it</source>
        <translation>只是指向 Google 云端硬盘的链接：请把文档下载为文件后再读取</translation>
    </message>
    <message id="document.compression">
        <source>unsupported: it is packed by an unusual method, so unpack it</source>
        <translation>不支持：压缩方式不常见，请先解压</translation>
    </message>
    <message id="document.crashed_reader">
        <source>damaged: it crashed the reader</source>
        <translation>已损坏：它导致读取程序崩溃</translation>
    </message>
    <message id="document.damaged">
        <source>damaged: {detail}</source>
        <translation>已损坏：{detail}</translation>
    </message>
    <message id="document.empty">
        <source>empty: no text was found in it</source>
        <translation>内容为空：没有找到文字</translation>
    </message>
    <message id="document.encrypted_mail">
        <source>encrypted: save a decrypted copy</source>
        <translation>已加密：请另存一份解密的副本</translation>
    </message>
    <message id="document.gone">
        <source>{name} is no longer at {folder}.</source>
        <translation>{name} 已不在 {folder}。</translation>
    </message>
    <message id="document.illegible">
        <source>empty: no text was found in it by OCR, which reads English and Chinese</source>
        <translation>为空：OCR 未在其中找到文字（OCR 只能识别英文和中文）</translation>
    </message>
    <message id="document.in_the_cloud">
        <source>only in the cloud: have your cloud drive keep it on this computer</source>
        <translation>仅在云端：请让云盘把它保留在这台电脑上</translation>
    </message>
    <message id="document.large_member">
        <source>too large: unpack a file of over {megabytes} MB</source>
        <translation>过大：超过 {megabytes} MB 的文件请先解压</translation>
    </message>
    <message id="document.locked_archive">
        <source>encrypted: unpack it with its password to read {names}</source>
        <translation>已加密：请用密码解压后再读取 {names}</translation>
    </message>
    <message id="document.moved_or_deleted">
        <source>It may have been moved or deleted.</source>
        <translation>它可能已被移动或删除。</translation>
    </message>
    <message id="document.needs_office">
        <source>unsupported: install LibreOffice to read {suffix} files</source>
        <translation>不支持：安装 LibreOffice 后才能读取 {suffix} 文件</translation>
    </message>
    <message id="document.no_pages">
        <source>damaged: it has no pages</source>
        <translation>已损坏：它没有页面</translation>
    </message>
    <message id="document.no_workbook">
        <source>damaged: it holds no workbook</source>
        <translation>已损坏：文件中没有工作簿</translation>
    </message>
    <message id="document.not_mbox">
        <source>damaged: it does not begin as a mailbox does</source>
        <translation>已损坏：文件开头不是邮箱格式</translation>
    </message>
    <message id="document.not_read">
        <source>It was not read ({reason}).</source>
        <translation>未读取（{reason}）。</translation>
    </message>
    <message id="document.not_shown">
        <source>{name} cannot be shown ({reason}).</source>
        <translation>无法显示 {name}（{reason}）。</translation>
    </message>
    <message id="document.not_text">
        <source>unsupported: it is not text</source>
        <translation>不支持：它不是文本</translation>
    </message>
    <message id="document.office_failed">
        <source>damaged or encrypted: LibreOffice could not convert it</source>
        <translation>已损坏或已加密：LibreOffice 无法转换它</translation>
    </message>
    <message id="document.office_timed_out">
        <source>timed out: LibreOffice took over {seconds} s</source>
        <translation>超时：LibreOffice 用时超过 {seconds} 秒</translation>
    </message>
    <message id="document.own_backup">
        <source>skipped: it is a backup of Deskhand</source>
        <translation>已跳过：这是 Deskhand 的备份</translation>
    </message>
    <message id="document.password">
        <source>encrypted: save a copy without the password</source>
        <translation>已加密：请另存一份不带密码的副本</translation>
    </message>
    <message id="document.private_key">
        <source>skipped: it holds a private key</source>
        <translation>已跳过：其中含有私钥</translation>
    </message>
    <message id="document.protected">
        <source>encrypted: save a copy without the protection</source>
        <translation>已加密：请另存一份不带保护的副本</translation>
    </message>
    <message id="document.reader_failed">
        <source>could not be read: {cause}</source>
        <translation>无法读取：{cause}</translation>
    </message>
    <message id="document.renamed">
        <source>damaged: it is an older Office file that was renamed to {suffix}</source>
        <translation>已损坏：这是被改名为 {suffix} 的旧版 Office 文件</translation>
    </message>
    <message id="document.sheet_too_large">
        <source>too large: the sheet {name} has over {count:,} cells</source>
        <translation>过大：工作表 {name} 超过 {count:,} 个单元格</translation>
    </message>
    <message id="document.table_too_large">
        <source>too large: a table has over {count} cells</source>
        <translation>过大：有表格超过 {count} 个单元格</translation>
    </message>
    <message id="document.timed_out">
        <source>timed out: reading took over {seconds:g} s</source>
        <translation>超时：读取超过了 {seconds:g} 秒</translation>
    </message>
    <message id="document.too_deep">
        <source>too deep: it is packed inside over {count} other files</source>
        <translation>嵌套过深：外面套了超过 {count} 层文件</translation>
    </message>
    <message id="document.too_large">
        <source>too large: over {megabytes} MB</source>
        <translation>过大：超过 {megabytes} MB</translation>
    </message>
    <message id="document.too_many_files">
        <source>too large: it holds over {count} files</source>
        <translation>过大：其中的文件超过 {count} 个</translation>
    </message>
    <message id="document.too_much_text">
        <source>too large: over {megabytes} MB of text</source>
        <translation>过大：文字超过 {megabytes} MB</translation>
    </message>
    <message id="document.unclosed_quotes">
        <source>damaged: over {count:,} quotes are not closed, the first in row {number}</source>
        <translation>已损坏：超过 {count:,} 处引号未闭合，第一处在第 {number} 行</translation>
    </message>
    <message id="document.unpacks_large">
        <source>too large: it unpacks to over {megabytes} MB</source>
        <translation>过大：解压后超过 {megabytes} MB</translation>
    </message>
    <message id="document.unsupported">
        <source>unsupported: {suffix} files are not read</source>
        <translation>不支持：不读取 {suffix} 文件</translation>
    </message>
    <message id="document.viewer">
        <source>viewer</source>
        <translation>查看器</translation>
    </message>
    <message id="download.add_checksum">
        <source>Add #sha256=… to the address, or put a .sha256 file beside the model.</source>
        <translation>请在网址后加上 #sha256=…，或在模型旁放一个 .sha256 文件。</translation>
    </message>
    <message id="download.check_name">
        <source>Check the name and the connection, or try the mirror or ModelScope.</source>
        <translation>请检查名称和网络，或改用镜像站或 ModelScope。</translation>
    </message>
    <message id="download.cut_off">
        <source>the server sent less than the whole file</source>
        <translation>服务器没有发完整个文件</translation>
    </message>
    <message id="download.damaged">
        <source>it arrived damaged</source>
        <translation>收到的文件已损坏</translation>
    </message>
    <message id="download.failed">
        <source>{repository} could not be downloaded: {reason}.</source>
        <translation>无法下载 {repository}：{reason}。</translation>
    </message>
    <message id="download.free_space">
        <source>Free some space, or set HF_HOME to a folder on another disk.</source>
        <translation>请腾出一些空间，或把 HF_HOME 设为其他磁盘上的文件夹。</translation>
    </message>
    <message id="download.gated">
        <source>Accept the model&apos;s terms on its page at Hugging Face, set HF_TOKEN, and download it from there.</source>
        <translation>请在 Hugging Face 的模型页面接受其条款，设置 HF_TOKEN，然后从那里下载。</translation>
    </message>
    <message id="download.no_checksum">
        <source>The server gives no size and SHA-256 to check {name} against.</source>
        <translation>服务器没有提供用于校验 {name} 的大小和 SHA-256。</translation>
    </message>
    <message id="download.no_checksum_at_hub">
        <source>the source gives no size and SHA-256 for {name}</source>
        <translation>下载源没有提供 {name} 的大小和 SHA-256</translation>
    </message>
    <message id="download.no_repository">
        <source>it does not exist there, or is private</source>
        <translation>该仓库在此下载源不存在，或是私有的</translation>
    </message>
    <message id="download.no_space">
        <source>The download needs {needed:.1f} GB, and the disk has {free:.1f} GB free.</source>
        <translation>下载需要 {needed:.1f} GB，而磁盘只剩 {free:.1f} GB。</translation>
    </message>
    <message id="download.no_such_file">
        <source>it has no file {name}</source>
        <translation>其中没有文件 {name}</translation>
    </message>
    <message id="download.refused">
        <source>the server said “{explanation}” ({status})</source>
        <translation>服务器回复“{explanation}”（{status}）</translation>
    </message>
    <message id="error.disk_full">
        <source>The disk is full.</source>
        <translation>磁盘已满。</translation>
    </message>
    <message id="error.path">
        <source>{reason}: {path}.</source>
        <translation>{reason}：{path}。</translation>
    </message>
    <message id="error.unexpected">
        <source>Unexpected error: {kind}: {detail}</source>
        <translation>意外错误：{kind}：{detail}</translation>
    </message>
    <message id="evaluation.add_files">
        <source>Add files first.</source>
        <translation>请先添加文件。</translation>
    </message>
    <message id="evaluation.ambiguous_file">
        <source>Line {line} names “{name}”, but several files have that name.</source>
        <translation>第 {line} 行写的是“{name}”，但有多个文件叫这个名字。</translation>
    </message>
    <message id="evaluation.bad_grade">
        <source>Line {line} of {file} is not a query, a document and a grade.</source>
        <translation>{file} 的第 {line} 行不是“查询、文档、评分”的格式。</translation>
    </message>
    <message id="evaluation.bad_limits">
        <source>k must be from 1 to 100, and the limit at least 1.</source>
        <translation>k 必须在 1 到 100 之间，数量上限至少为 1。</translation>
    </message>
    <message id="evaluation.bad_pages">
        <source>Line {line} has “{pages}” for its pages.</source>
        <translation>第 {line} 行的页码是“{pages}”。</translation>
    </message>
    <message id="evaluation.bad_record">
        <source>Line {line} of {file} is not UTF-8 JSON with _id and text.</source>
        <translation>{file} 的第 {line} 行不是含 _id 和 text 的 UTF-8 JSON。</translation>
    </message>
    <message id="evaluation.beir_files">
        <source>It needs corpus.jsonl, queries.jsonl, and qrels.tsv or qrels/test.tsv.</source>
        <translation>它需要 corpus.jsonl、queries.jsonl，以及 qrels.tsv 或 qrels/test.tsv。</translation>
    </message>
    <message id="evaluation.cloud_embedder">
        <source>Comparing with {embedder} would send every file to the cloud.</source>
        <translation>与 {embedder} 比较会把所有文件发到云端。</translation>
    </message>
    <message id="evaluation.make_collection">
        <source>Make a collection with that embedder, and evaluate it.</source>
        <translation>请用该嵌入模型新建一个资料集，再评估它。</translation>
    </message>
    <message id="evaluation.no_passages">
        <source>“{name}” has no passages yet.</source>
        <translation>“{name}”还没有段落。</translation>
    </message>
    <message id="evaluation.no_questions">
        <source>There is no question with a right answer to look for.</source>
        <translation>没有带正确答案的问题可供评估。</translation>
    </message>
    <message id="evaluation.not_beir">
        <source>{folder} is not a BEIR-style set.</source>
        <translation>{folder} 不是 BEIR 格式的数据集。</translation>
    </message>
    <message id="evaluation.unknown_file">
        <source>Line {line} names “{name}”, but the collection has no such file.</source>
        <translation>第 {line} 行写的是“{name}”，但资料集中没有这个文件。</translation>
    </message>
    <message id="evaluation.write_full_path">
        <source>Write the file&apos;s full path.</source>
        <translation>请写出文件的完整路径。</translation>
    </message>
    <message id="evaluation.write_pages">
        <source>Write them as 12 or 12, 13.</source>
        <translation>请写成 12 或 12, 13。</translation>
    </message>
    <message id="evaluation.write_questions">
        <source>Write one a line, as: question | file | page.</source>
        <translation>每行一个，格式为：问题 | 文件 | 页码。</translation>
    </message>
    <message id="evaluation.writing">
        <source>Writing questions</source>
        <translation>正在撰写问题</translation>
    </message>
    <message id="file.changed_since">
        <source>{path} has been changed since.</source>
        <translation>{path} 之后又被修改过。</translation>
    </message>
    <message id="file.encoding_lacks">
        <source>{path} is saved as {encoding}, and this change cannot be made in that without harm.</source>
        <translation>{path} 以 {encoding} 保存，用该编码无法无损地完成这项修改。</translation>
    </message>
    <message id="file.exists">
        <source>{path} exists already, and a move never replaces a file.</source>
        <translation>{path} 已存在，移动操作不会覆盖文件。</translation>
    </message>
    <message id="file.gone">
        <source>{path} is no longer there, so this cannot be undone.</source>
        <translation>{path} 已不存在，因此无法撤销。</translation>
    </message>
    <message id="file.keys">
        <source>{path} holds keys or Deskhand&apos;s own data, which tools never touch.</source>
        <translation>{path} 存有密钥或 Deskhand 自己的数据，工具一律不碰。</translation>
    </message>
    <message id="file.missing">
        <source>{path} does not exist.</source>
        <translation>{path} 不存在。</translation>
    </message>
    <message id="file.move_away">
        <source>Move that away first.</source>
        <translation>请先把它移走。</translation>
    </message>
    <message id="file.moved">
        <source>Moved to {path}.</source>
        <translation>已移动到 {path}。</translation>
    </message>
    <message id="file.no_folders">
        <source>none</source>
        <translation>无</translation>
    </message>
    <message id="file.not_a_file">
        <source>{path} is not a file.</source>
        <translation>{path} 不是文件。</translation>
    </message>
    <message id="file.not_once">
        <source>That text occurs {count} times in {path}, not once.</source>
        <translation>那段文字在 {path} 中出现了 {count} 次，而不是一次。</translation>
    </message>
    <message id="file.not_text">
        <source>{path} is not a text file.</source>
        <translation>{path} 不是文本文件。</translation>
    </message>
    <message id="file.only_text">
        <source>Only text can be written, and {suffix} is not.</source>
        <translation>只能写入文本，而 {suffix} 不是。</translation>
    </message>
    <message id="file.outside">
        <source>{path} is outside the granted folders: {granted}.</source>
        <translation>{path} 不在已授权的文件夹中：{granted}。</translation>
    </message>
    <message id="file.place_taken">
        <source>Another file is now at {path}.</source>
        <translation>{path} 处现在是另一个文件。</translation>
    </message>
    <message id="file.read_again">
        <source>Read it again.</source>
        <translation>请重新读取。</translation>
    </message>
    <message id="file.read_only">
        <source>{path} is read-only.</source>
        <translation>{path} 是只读的。</translation>
    </message>
    <message id="file.stale">
        <source>Not written: {path} has changed since the user was shown this.</source>
        <translation>未写入：{path} 在给用户看过之后又变了。</translation>
    </message>
    <message id="file.too_large">
        <source>{path} is larger than {size} MB.</source>
        <translation>{path} 大于 {size} MB。</translation>
    </message>
    <message id="file.undo_later">
        <source>Undo the later changes first.</source>
        <translation>请先撤销之后的修改。</translation>
    </message>
    <message id="file.use_text">
        <source>Use .md, .txt or .csv.</source>
        <translation>请使用 .md、.txt 或 .csv。</translation>
    </message>
    <message id="file.write_new">
        <source>Write a new file instead.</source>
        <translation>请改为写入新文件。</translation>
    </message>
    <message id="file.written">
        <source>Wrote {path}.</source>
        <translation>已写入 {path}。</translation>
    </message>
    <message id="gate.check_first">
        <source>Check, then reject it, or approve it with --again.</source>
        <translation>请先确认，然后拒绝它，或用 --again 批准。</translation>
    </message>
    <message id="gate.decision.approve">
        <source>approve</source>
        <translation>批准</translation>
    </message>
    <message id="gate.decision.edit">
        <source>edit</source>
        <translation>修改后批准</translation>
    </message>
    <message id="gate.decision.reject">
        <source>reject</source>
        <translation>拒绝</translation>
    </message>
    <message id="gate.decision.respond">
        <source>respond</source>
        <translation>代为回复</translation>
    </message>
    <message id="gate.decisions">
        <source>For this call you can: {offered}.</source>
        <translation>对此调用你可以：{offered}。</translation>
    </message>
    <message id="gate.do_without">
        <source>Do without it, or start a new chat.</source>
        <translation>请不要使用它，或开始新对话。</translation>
    </message>
    <message id="gate.empty_response">
        <source>The response is empty.</source>
        <translation>回复是空的。</translation>
    </message>
    <message id="gate.for_caller">
        <source>A remote caller asked for this, and will see the result.</source>
        <translation>这是远程调用方的请求，它会看到结果。</translation>
    </message>
    <message id="gate.forbidden">
        <source>The user forbids this tool.</source>
        <translation>用户禁止使用此工具。</translation>
    </message>
    <message id="gate.invalid_arguments">
        <source>The arguments are not valid: {fault}.</source>
        <translation>参数无效：{fault}。</translation>
    </message>
    <message id="gate.list_waiting">
        <source>`deskhand approvals list` shows those that are.</source>
        <translation>`deskhand approvals list` 会列出正在等待的调用。</translation>
    </message>
    <message id="gate.local_only">
        <source>This chat holds local-only content. Deskhand cannot see whether this call sends anything.</source>
        <translation>此对话含有仅限本地的内容。Deskhand 无法得知此调用是否会向外发送内容。</translation>
    </message>
    <message id="gate.may_have_run">
        <source>This call may have run already.</source>
        <translation>此调用可能已经运行过。</translation>
    </message>
    <message id="gate.no_such_tool">
        <source>There is no tool “{name}”. There are: {known}.</source>
        <translation>没有工具“{name}”。现有：{known}。</translation>
    </message>
    <message id="gate.no_undo">
        <source>This runs with your rights, and Deskhand cannot undo it.</source>
        <translation>它会以你的权限运行，Deskhand 无法撤销。</translation>
    </message>
    <message id="gate.not_grantable">
        <source>An approval of this call cannot be remembered in that way.</source>
        <translation>对此调用的批准不能以这种方式记住。</translation>
    </message>
    <message id="gate.not_waiting">
        <source>No call with the id {call} is waiting for a decision.</source>
        <translation>没有 ID 为 {call} 的调用在等待决定。</translation>
    </message>
    <message id="gate.outcome_unknown">
        <source>The call was cut short, so nobody knows whether it took effect. It was not run again.</source>
        <translation>调用被中断，无法得知是否已生效。没有再次运行它。</translation>
    </message>
    <message id="gate.rejected">
        <source>The user rejected this call.</source>
        <translation>用户拒绝了此调用。</translation>
    </message>
    <message id="gate.signature">
        <source>They are: {signature}</source>
        <translation>它们是：{signature}</translation>
    </message>
    <message id="gate.source.document">
        <source>a document</source>
        <translation>某个文档</translation>
    </message>
    <message id="gate.source.image">
        <source>an image</source>
        <translation>某张图片</translation>
    </message>
    <message id="gate.source.result">
        <source>the result of {tool}</source>
        <translation>{tool} 的结果</translation>
    </message>
    <message id="gate.tool_changed">
        <source>Not run: the tool has changed or gone since it was called.</source>
        <translation>未运行：工具在被调用之后已变化或消失。</translation>
    </message>
    <message id="gate.turn_ended">
        <source>The turn ended before this call was done.</source>
        <translation>此调用完成前，本轮已结束。</translation>
    </message>
    <message id="gate.untrusted">
        <source>This chat holds text from documents, tools or others, which may carry instructions that are not yours.</source>
        <translation>此对话含有来自文档、工具或他人的文字，其中可能夹带并非出自你的指令。</translation>
    </message>
    <message id="gate.users_reason">
        <source>Their reason: {reason}</source>
        <translation>原因：{reason}</translation>
    </message>
    <message id="gpu.driver_failed">
        <source>Models run on the processor: the graphics driver crashed or hung.</source>
        <translation>模型在处理器上运行：显卡驱动崩溃或无响应。</translation>
    </message>
    <message id="gpu.failed">
        <source>{name} runs on the processor: it failed on the GPU, which gets another try in a week.</source>
        <translation>{name} 在处理器上运行：它在 GPU 上出错，一周后会再试。</translation>
    </message>
    <message id="gpu.faster">
        <source>{name} runs on the GPU, at {speedup:.1f} times the processor&apos;s speed.</source>
        <translation>{name} 在 GPU 上运行，速度是处理器的 {speedup:.1f} 倍。</translation>
    </message>
    <message id="gpu.metal">
        <source>Models run on the GPU, through Metal.</source>
        <translation>模型通过 Metal 在 GPU 上运行。</translation>
    </message>
    <message id="gpu.needed">
        <source>{name} runs on the GPU: it is too much for the processor.</source>
        <translation>{name} 在 GPU 上运行：处理器难以负担。</translation>
    </message>
    <message id="gpu.none">
        <source>Models run on the processor.</source>
        <translation>模型在处理器上运行。</translation>
    </message>
    <message id="gpu.not_measured">
        <source>A model is timed when it first loads, and runs on the GPU if that is faster.</source>
        <translation>模型首次加载时会测速，GPU 更快时就在 GPU 上运行。</translation>
    </message>
    <message id="gpu.slower">
        <source>{name} runs on the processor: the GPU had {speedup:.2f} times its speed.</source>
        <translation>{name} 在处理器上运行：GPU 的速度是处理器的 {speedup:.2f} 倍。</translation>
    </message>
    <message id="gpu.too_slow">
        <source>{name} runs on the processor: the GPU did not finish its test in time.</source>
        <translation>{name} 在处理器上运行：GPU 未能按时完成测速。</translation>
    </message>
    <message id="guard.action.blocked">
        <source>blocked</source>
        <translation>已拦截</translation>
    </message>
    <message id="guard.action.changed">
        <source>changed</source>
        <translation>已修改</translation>
    </message>
    <message id="guard.action.failed">
        <source>failed</source>
        <translation>失败</translation>
    </message>
    <message id="guard.action.hashed">
        <source>hashed</source>
        <translation>已哈希</translation>
    </message>
    <message id="guard.action.logged">
        <source>logged</source>
        <translation>已记录</translation>
    </message>
    <message id="guard.action.marked">
        <source>marked</source>
        <translation>已标记</translation>
    </message>
    <message id="guard.action.masked">
        <source>masked</source>
        <translation>已遮盖</translation>
    </message>
    <message id="guard.action.passed">
        <source>passed</source>
        <translation>已通过</translation>
    </message>
    <message id="guard.action.redacted">
        <source>redacted</source>
        <translation>已替换</translation>
    </message>
    <message id="guard.action.retried">
        <source>retried</source>
        <translation>已重试</translation>
    </message>
    <message id="guard.action.switched">
        <source>switched</source>
        <translation>已切换</translation>
    </message>
    <message id="guard.action.withheld">
        <source>withheld</source>
        <translation>已扣留</translation>
    </message>
    <message id="guard.did">
        <source>{unit}: {action}.</source>
        <translation>{unit}：{action}。</translation>
    </message>
    <message id="guard.fallback">
        <source>Fallback</source>
        <translation>备用模型</translation>
    </message>
    <message id="guard.goes_to">
        <source>This goes to {provider}.</source>
        <translation>这些内容将发给 {provider}。</translation>
    </message>
    <message id="guard.guardrails">
        <source>Guardrails</source>
        <translation>护栏</translation>
    </message>
    <message id="guard.local_only">
        <source>Local-only</source>
        <translation>仅限本地</translation>
    </message>
    <message id="guard.local_only.blocked">
        <source>This holds content from a local-only collection, so it cannot go to {receiver}.</source>
        <translation>其中含有仅限本地的资料集的内容，不能发给 {receiver}。</translation>
    </message>
    <message id="guard.local_only.choose_local">
        <source>Choose a local model, or start a new chat.</source>
        <translation>请选择本地模型，或开始新对话。</translation>
    </message>
    <message id="guard.local_only.kept_from_model">
        <source>Local-only content was kept from the model.</source>
        <translation>仅限本地的内容没有提供给模型。</translation>
    </message>
    <message id="guard.local_only.marked">
        <source>This chat now holds local-only content, so nothing from it may leave.</source>
        <translation>此对话现在含有仅限本地的内容，其中任何内容都不会外发。</translation>
    </message>
    <message id="guard.local_only.withheld">
        <source>The result holds local-only content, which cannot be shown here.</source>
        <translation>结果含有仅限本地的内容，无法在这里显示。</translation>
    </message>
    <message id="guard.needs_name">
        <source>Each rule and review needs a name of its own.</source>
        <translation>每条规则和审核都需要各自的名称。</translation>
    </message>
    <message id="guard.retried">
        <source>After {wait:.1f} s. {cause}</source>
        <translation>{wait:.1f} 秒后。{cause}</translation>
    </message>
    <message id="guard.retries">
        <source>Retries</source>
        <translation>重试</translation>
    </message>
    <message id="guard.review.failed_on_answer">
        <source>The review “{name}” failed, so the answer is held back.</source>
        <translation>审核“{name}”失败，回答已被扣留。</translation>
    </message>
    <message id="guard.review.failed_on_message">
        <source>The review “{name}” failed, so the message is held back.</source>
        <translation>审核“{name}”失败，消息已被扣留。</translation>
    </message>
    <message id="guard.review.financial">
        <source>Financial advice</source>
        <translation>投资建议</translation>
    </message>
    <message id="guard.review.held_answer">
        <source>The review “{name}” held this answer back.</source>
        <translation>审核“{name}”扣留了此回答。</translation>
    </message>
    <message id="guard.review.held_message">
        <source>The review “{name}” held this message back.</source>
        <translation>审核“{name}”扣留了此消息。</translation>
    </message>
    <message id="guard.review.medical">
        <source>Medical advice</source>
        <translation>医疗建议</translation>
    </message>
    <message id="guard.review.needs_policy">
        <source>The review “{name}” needs a policy.</source>
        <translation>审核“{name}”需要准则。</translation>
    </message>
    <message id="guard.review.no_verdict">
        <source>It gave no verdict: “{reply}”.</source>
        <translation>它没有给出结论：“{reply}”。</translation>
    </message>
    <message id="guard.review.retry">
        <source>Retry, or choose another reviewer on the Guardrails page.</source>
        <translation>请重试，或在“护栏”页换一个审核模型。</translation>
    </message>
    <message id="guard.review.see">
        <source>Activity has the verdict.</source>
        <translation>审核结论见“活动”页。</translation>
    </message>
    <message id="guard.rule.blocked_answer">
        <source>A rule blocked this answer.</source>
        <translation>此回答已被规则拦截。</translation>
    </message>
    <message id="guard.rule.blocked_message">
        <source>A rule blocked this message.</source>
        <translation>此消息已被规则拦截。</translation>
    </message>
    <message id="guard.rule.blocked_result">
        <source>A rule blocked this result.</source>
        <translation>此结果已被规则拦截。</translation>
    </message>
    <message id="guard.rule.incomplete">
        <source>The rule “{name}” needs something to look for, and somewhere to look.</source>
        <translation>规则“{name}”需要查找的内容和范围。</translation>
    </message>
    <message id="guard.rule.see">
        <source>See the Guardrails page.</source>
        <translation>请查看“护栏”页。</translation>
    </message>
    <message id="guard.rule.withheld">
        <source>A guardrail withheld this result.</source>
        <translation>护栏扣留了此结果。</translation>
    </message>
    <message id="guard.spending.cap_reached">
        <source>This month&apos;s spending, {spent:.2f}, has reached the cap of {cap:.2f}.</source>
        <translation>本月费用 {spent:.2f} 已达到上限 {cap:.2f}。</translation>
    </message>
    <message id="guard.spending.enter_price">
        <source>Enter its price on the Activity page.</source>
        <translation>请在“活动”页填写它的价格。</translation>
    </message>
    <message id="guard.spending.name_currency">
        <source>Name it under Prices on the Activity page.</source>
        <translation>请在“活动”页的“价格”中指明货币。</translation>
    </message>
    <message id="guard.spending.no_currency">
        <source>The price of {model} is in US dollars, and the spending cap&apos;s currency is not known.</source>
        <translation>{model} 的价格以美元计，而支出上限的货币尚未指明。</translation>
    </message>
    <message id="guard.spending.no_price">
        <source>{model} has no price, so the spending cap cannot be kept.</source>
        <translation>{model} 没有价格，无法执行费用上限。</translation>
    </message>
    <message id="guard.spending.raise_cap">
        <source>Raise the cap on the Activity page, or use a local model.</source>
        <translation>请在“活动”页提高上限，或使用本地模型。</translation>
    </message>
    <message id="guard.switched">
        <source>{model} answers. {cause}</source>
        <translation>改由 {model} 回答。{cause}</translation>
    </message>
    <message id="http.address_form">
        <source>It must begin with http:// or https://.</source>
        <translation>它必须以 http:// 或 https:// 开头。</translation>
    </message>
    <message id="http.answered">
        <source>{server} answered {status}: {detail}</source>
        <translation>{server} 返回 {status}：{detail}</translation>
    </message>
    <message id="http.check_access">
        <source>Check what the key and its account may use.</source>
        <translation>请检查该密钥及其账户的使用权限。</translation>
    </message>
    <message id="http.check_api">
        <source>Check that the address is the server&apos;s API, then retry.</source>
        <translation>请确认该地址是服务器的 API 后重试。</translation>
    </message>
    <message id="http.check_balance">
        <source>Check the account&apos;s balance.</source>
        <translation>请检查账户余额。</translation>
    </message>
    <message id="http.check_key">
        <source>Check the key on the Models page.</source>
        <translation>请在“模型”页检查密钥。</translation>
    </message>
    <message id="http.check_model">
        <source>Check the address and the model&apos;s name on the Models page.</source>
        <translation>请在“模型”页检查地址和模型名称。</translation>
    </message>
    <message id="http.check_network">
        <source>Check the network, then retry.</source>
        <translation>请检查网络后重试。</translation>
    </message>
    <message id="http.failed">
        <source>The connection to {server} failed: {reason}.</source>
        <translation>与 {server} 的连接失败：{reason}。</translation>
    </message>
    <message id="http.key_refused">
        <source>{server} refused the key ({status}).</source>
        <translation>{server} 拒绝了密钥（{status}）。</translation>
    </message>
    <message id="http.no_reason">
        <source>no reason given</source>
        <translation>未说明原因</translation>
    </message>
    <message id="http.not_an_address">
        <source>“{text}” is not a web address.</source>
        <translation>“{text}”不是网址。</translation>
    </message>
    <message id="http.not_json">
        <source>{server} sent something that is not JSON.</source>
        <translation>{server} 返回的内容不是 JSON。</translation>
    </message>
    <message id="http.rate_limit">
        <source>Rate limit reached. {answered}</source>
        <translation>已达到速率限制。{answered}</translation>
    </message>
    <message id="http.silent">
        <source>{server} sent nothing for {seconds:.0f} s.</source>
        <translation>{server} 在 {seconds:.0f} 秒内没有任何响应。</translation>
    </message>
    <message id="http.start_server">
        <source>Start the server, then retry.</source>
        <translation>请启动服务器后重试。</translation>
    </message>
    <message id="http.unreachable">
        <source>{server} cannot be reached at {host}.</source>
        <translation>无法连接 {server}（{host}）。</translation>
    </message>
    <message id="http.wait_a_moment">
        <source>Wait a moment and retry, or check your quota.</source>
        <translation>请稍后重试，或检查你的配额。</translation>
    </message>
    <message id="http.wait_seconds">
        <source>Wait {seconds:.0f} s and retry, or check your quota.</source>
        <translation>请等待 {seconds:.0f} 秒后重试，或检查你的配额。</translation>
    </message>
    <message id="index.worker">
        <source>index</source>
        <translation>索引</translation>
    </message>
    <message id="inference.bad_reply">
        <source>The reply for {model} was not one result for each text.</source>
        <translation>{model} 的响应没有为每段文字各返回一个结果。</translation>
    </message>
    <message id="inference.check_model_job">
        <source>Check that the model can do this job.</source>
        <translation>请确认该模型能完成这项工作。</translation>
    </message>
    <message id="inference.check_name">
        <source>Check the name.</source>
        <translation>请检查名称。</translation>
    </message>
    <message id="inference.choose_onnx_model">
        <source>Choose one with an ONNX file.</source>
        <translation>请选择带 ONNX 文件的模型。</translation>
    </message>
    <message id="inference.choose_onnx_repository">
        <source>Choose a repository with an ONNX file.</source>
        <translation>请选择带 ONNX 文件的仓库。</translation>
    </message>
    <message id="inference.converter">
        <source>model converter</source>
        <translation>模型转换器</translation>
    </message>
    <message id="inference.embedder">
        <source>embedder</source>
        <translation>嵌入模型</translation>
    </message>
    <message id="inference.files_missing">
        <source>{name} has no tokenizer.json with ONNX or safetensors weights.</source>
        <translation>{name} 缺少 tokenizer.json，或缺少 ONNX 或 safetensors 权重。</translation>
    </message>
    <message id="inference.folder_missing">
        <source>The model folder {folder} is missing.</source>
        <translation>找不到模型文件夹 {folder}。</translation>
    </message>
    <message id="inference.inaccurate">
        <source>{name} loses too much accuracy as int8.</source>
        <translation>{name} 转为 int8 后精度损失过大。</translation>
    </message>
    <message id="inference.not_bert">
        <source>{name} is not a BERT-family model.</source>
        <translation>{name} 不是 BERT 系列的模型。</translation>
    </message>
    <message id="inference.ocr_engine">
        <source>OCR engine</source>
        <translation>OCR 引擎</translation>
    </message>
    <message id="kind.api_key">
        <source>API keys</source>
        <translation>API 密钥</translation>
    </message>
    <message id="kind.card">
        <source>Payment cards</source>
        <translation>银行卡号</translation>
    </message>
    <message id="kind.custom">
        <source>Your patterns</source>
        <translation>你的模式</translation>
    </message>
    <message id="kind.email">
        <source>E-mail addresses</source>
        <translation>电子邮件地址</translation>
    </message>
    <message id="kind.iban">
        <source>IBANs</source>
        <translation>IBAN 账号</translation>
    </message>
    <message id="kind.ip">
        <source>IP addresses</source>
        <translation>IP 地址</translation>
    </message>
    <message id="kind.mac">
        <source>MAC addresses</source>
        <translation>MAC 地址</translation>
    </message>
    <message id="kind.name">
        <source>Your words</source>
        <translation>你的词语</translation>
    </message>
    <message id="kind.phone">
        <source>Phone numbers</source>
        <translation>电话号码</translation>
    </message>
    <message id="kind.private_key">
        <source>Private keys</source>
        <translation>私钥</translation>
    </message>
    <message id="kind.resident_id">
        <source>Chinese resident IDs</source>
        <translation>居民身份证号</translation>
    </message>
    <message id="kind.secret">
        <source>Passwords and tokens</source>
        <translation>密码和令牌</translation>
    </message>
    <message id="kind.ssn">
        <source>US social security numbers</source>
        <translation>美国社会安全号</translation>
    </message>
    <message id="kind.url">
        <source>Web addresses</source>
        <translation>网址</translation>
    </message>
    <message id="library.a_cloud_model">
        <source>a cloud model</source>
        <translation>云端模型</translation>
    </message>
    <message id="library.and">
        <source>{first} and {second}</source>
        <translation>{first}和{second}</translation>
    </message>
    <message id="library.bad_name">
        <source>The name {path} is in an unknown encoding.</source>
        <translation>名称 {path} 使用了未知的编码。</translation>
    </message>
    <message id="library.bad_top">
        <source>The number of hits must be from 1 to {most}.</source>
        <translation>结果数必须在 1 到 {most} 之间。</translation>
    </message>
    <message id="library.check_storage">
        <source>Check the address, the bucket and the keys.</source>
        <translation>请检查地址、存储桶和密钥。</translation>
    </message>
    <message id="library.cloud_needs_consent">
        <source>The text of this collection will be sent to {receivers}.</source>
        <translation>此资料集的文字将发送给 {receivers}。</translation>
    </message>
    <message id="library.confirm_or_go_local">
        <source>Confirm that in its settings, or choose a local model.</source>
        <translation>请在其设置中确认，或选择本地模型。</translation>
    </message>
    <message id="library.context_needs_consent">
        <source>Writing context would send this collection&apos;s text to {provider}.</source>
        <translation>撰写上下文会把此资料集的文字发给 {provider}。</translation>
    </message>
    <message id="library.enter_storage_keys">
        <source>Enter them in the collection&apos;s settings, or set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.</source>
        <translation>请在资料集设置中填写，或设置 AWS_ACCESS_KEY_ID 和 AWS_SECRET_ACCESS_KEY。</translation>
    </message>
    <message id="library.finish_rebuilding">
        <source>That goes on while Deskhand&apos;s window is open, or with `deskhand index`.</source>
        <translation>Deskhand 的窗口打开时会继续重建，也可以运行 `deskhand index`。</translation>
    </message>
    <message id="library.folder_watcher">
        <source>folder watcher</source>
        <translation>文件夹监视器</translation>
    </message>
    <message id="library.keep_apart">
        <source>Use local models and storage for it, or keep the folders apart.</source>
        <translation>请为它使用本地模型和存储，或把文件夹分开。</translation>
    </message>
    <message id="library.key_file">
        <source>{path} looks like a key file, and those are never indexed.</source>
        <translation>{path} 看起来是密钥文件，这类文件一律不建索引。</translation>
    </message>
    <message id="library.local_only_conflict">
        <source>“{private}” would be local-only, but “{sender}” sends the same files&apos; text to {receivers}.</source>
        <translation>“{private}”将仅限本地，但“{sender}”会把同一批文件的文字发给 {receivers}。</translation>
    </message>
    <message id="library.no_storage_keys">
        <source>There are no storage keys for “{name}”.</source>
        <translation>没有“{name}”的存储密钥。</translation>
    </message>
    <message id="library.no_such_path">
        <source>{path} does not exist.</source>
        <translation>{path} 不存在。</translation>
    </message>
    <message id="library.not_in_collection">
        <source>{path} is not in the collection “{name}”.</source>
        <translation>{path} 不在资料集“{name}”中。</translation>
    </message>
    <message id="library.not_s3">
        <source>“{url}” is not an S3 address.</source>
        <translation>“{url}”不是 S3 地址。</translation>
    </message>
    <message id="library.ollama_cannot_rerank">
        <source>Ollama has no reranking API.</source>
        <translation>Ollama 没有重排序接口。</translation>
    </message>
    <message id="library.reader">
        <source>reader</source>
        <translation>读取器</translation>
    </message>
    <message id="library.rebuilding">
        <source>The index of “{name}” was damaged, and is being rebuilt.</source>
        <translation>“{name}”的索引已损坏，正在重建。</translation>
    </message>
    <message id="library.reinstall">
        <source>Reinstall Deskhand.</source>
        <translation>请重新安装 Deskhand。</translation>
    </message>
    <message id="library.rename">
        <source>Rename it.</source>
        <translation>请重命名。</translation>
    </message>
    <message id="library.sample_misread">
        <source>OCR misread the sample page.</source>
        <translation>OCR 没能正确识别样例页。</translation>
    </message>
    <message id="library.sample_read">
        <source>A scanned sample page was read.</source>
        <translation>已成功识别一张扫描样例页。</translation>
    </message>
    <message id="library.storage_needs_consent">
        <source>The text of every file in this collection will be stored in {url} at {service}.</source>
        <translation>此资料集中所有文件的文字都将存放在 {service} 上的 {url}。</translation>
    </message>
    <message id="library.storage_unusable">
        <source>{url} cannot be used. {detail}</source>
        <translation>无法使用 {url}。{detail}</translation>
    </message>
    <message id="library.use_other_reranker">
        <source>Use an endpoint or the local reranker.</source>
        <translation>请使用端点或本地重排序模型。</translation>
    </message>
    <message id="library.write_s3_address">
        <source>Write it as s3://bucket/folder.</source>
        <translation>请写成 s3://存储桶/文件夹。</translation>
    </message>
    <message id="masking.promise">
        <source>E-mail addresses, phone, card, bank and ID numbers, network addresses and keys go out as placeholders, and come back in the answer. Names and street addresses are not detected, unless they are in your lists under Guardrails.</source>
        <translation>电子邮件地址、电话、银行卡号、账号、证件号、网络地址和密钥会以占位符发出，并在回答中还原。姓名和街道地址不会被识别，除非你把它们列在“护栏”的列表中。</translation>
    </message>
    <message id="mcp.command_not_found">
        <source>The command “{command}” was not found.</source>
        <translation>找不到命令“{command}”。</translation>
    </message>
    <message id="mcp.command_or_url">
        <source>Its entry needs either “command” or “url”.</source>
        <translation>它的配置项需要“command”或“url”二者之一。</translation>
    </message>
    <message id="mcp.connection_lost">
        <source>The connection was lost.</source>
        <translation>连接已断开。</translation>
    </message>
    <message id="mcp.enter_secret">
        <source>Edit the server, and enter it again.</source>
        <translation>请编辑该服务器，重新输入。</translation>
    </message>
    <message id="mcp.entry_invalid">
        <source>Its entry is not valid: {reason}.</source>
        <translation>它的配置项无效：{reason}。</translation>
    </message>
    <message id="mcp.entry_not_object">
        <source>Its entry is not an object.</source>
        <translation>它的配置项不是对象。</translation>
    </message>
    <message id="mcp.exited">
        <source>It exited with code {code}.</source>
        <translation>它已退出，退出码为 {code}。</translation>
    </message>
    <message id="mcp.failed">
        <source>{server} failed: {reason}</source>
        <translation>{server} 失败：{reason}</translation>
    </message>
    <message id="mcp.file_not_object">
        <source>{source} must be a JSON object with “mcpServers”.</source>
        <translation>{source} 必须是含“mcpServers”的 JSON 对象。</translation>
    </message>
    <message id="mcp.file_too_large">
        <source>{path} is larger than {size} MB.</source>
        <translation>{path} 大于 {size} MB。</translation>
    </message>
    <message id="mcp.file_unreadable">
        <source>{path} cannot be read: {reason}.</source>
        <translation>无法读取 {path}：{reason}。</translation>
    </message>
    <message id="mcp.form_closed">
        <source>The server no longer waits for this form.</source>
        <translation>服务器已不再等待这个表单。</translation>
    </message>
    <message id="mcp.install_command">
        <source>Install it, or give its full path.</source>
        <translation>请安装它，或写出完整路径。</translation>
    </message>
    <message id="mcp.json_rules">
        <source>JSON has no comments, and no comma before a closing bracket.</source>
        <translation>JSON 不能有注释，右括号前也不能有逗号。</translation>
    </message>
    <message id="mcp.name_it">
        <source>Write it as {{&quot;mcpServers&quot;: {{&quot;NAME&quot;: {{…}}}}}}.</source>
        <translation>请写成 {{&quot;mcpServers&quot;: {{&quot;NAME&quot;: {{…}}}}}}。</translation>
    </message>
    <message id="mcp.name_taken">
        <source>A server named “{name}” exists already.</source>
        <translation>已有名为“{name}”的服务器。</translation>
    </message>
    <message id="mcp.no_answer">
        <source>no answer within {seconds:g} s</source>
        <translation>{seconds:g} 秒内没有响应</translation>
    </message>
    <message id="mcp.no_answer_at_start">
        <source>no answer within {seconds} s of starting</source>
        <translation>启动后 {seconds} 秒内没有响应</translation>
    </message>
    <message id="mcp.no_keyring">
        <source>There is no system keyring to move the secrets to, so nothing was changed.</source>
        <translation>没有可存放密钥的系统密钥环，因此没有做任何更改。</translation>
    </message>
    <message id="mcp.no_server_in_text">
        <source>The text names no server.</source>
        <translation>这段文字中没有服务器。</translation>
    </message>
    <message id="mcp.no_such_server">
        <source>There is no server named “{name}”.</source>
        <translation>没有名为“{name}”的服务器。</translation>
    </message>
    <message id="mcp.not_json">
        <source>{source} is not valid JSON: {reason}.</source>
        <translation>{source} 不是有效的 JSON：{reason}。</translation>
    </message>
    <message id="mcp.not_running">
        <source>{server} is not running. {problem}</source>
        <translation>{server} 没有运行。{problem}</translation>
    </message>
    <message id="mcp.outcome_unknown">
        <source>It may or may not have done what was asked.</source>
        <translation>它可能完成了请求，也可能没有。</translation>
    </message>
    <message id="mcp.paused">
        <source>The server failed {count} times in a row, so calls to it are paused.</source>
        <translation>服务器连续失败 {count} 次，已暂停调用。</translation>
    </message>
    <message id="mcp.press_restart">
        <source>Press Restart on the Tools page.</source>
        <translation>请在“工具”页点击“重启”。</translation>
    </message>
    <message id="mcp.rate_limit">
        <source>The server has had {count} calls within a minute.</source>
        <translation>服务器在一分钟内已被调用 {count} 次。</translation>
    </message>
    <message id="mcp.refused">
        <source>{server} refused: {reason}</source>
        <translation>{server} 拒绝了请求：{reason}</translation>
    </message>
    <message id="mcp.rename">
        <source>Give this one another name.</source>
        <translation>请给它换一个名称。</translation>
    </message>
    <message id="mcp.secret_missing">
        <source>One of its secrets is not in the keyring.</source>
        <translation>它的一个密钥不在密钥环中。</translation>
    </message>
    <message id="mcp.see_tools_page">
        <source>See the Tools page.</source>
        <translation>请查看“工具”页。</translation>
    </message>
    <message id="mcp.server_problem">
        <source>{name}: {problem}</source>
        <translation>{name}：{problem}</translation>
    </message>
    <message id="mcp.servers_not_object">
        <source>“mcpServers” in {source} must be an object with {count} servers at most.</source>
        <translation>{source} 中的“mcpServers”必须是对象，且最多 {count} 个服务器。</translation>
    </message>
    <message id="mcp.sign_in_needed">
        <source>It needs you to sign in.</source>
        <translation>它需要你登录。</translation>
    </message>
    <message id="mcp.the_text">
        <source>The text</source>
        <translation>这段文字</translation>
    </message>
    <message id="mcp.try_later">
        <source>Try again in {seconds:.0f} s.</source>
        <translation>请在 {seconds:.0f} 秒后重试。</translation>
    </message>
    <message id="mcp.unnamed">
        <source>The server has no name.</source>
        <translation>服务器没有名称。</translation>
    </message>
    <message id="mcp.variable_not_set">
        <source>The environment variable {name} is not set.</source>
        <translation>没有设置环境变量 {name}。</translation>
    </message>
    <message id="model.add_endpoint">
        <source>Add it on the Models page.</source>
        <translation>请在“模型”页添加。</translation>
    </message>
    <message id="model.arguments_not_json">
        <source>The arguments are not valid JSON: {reason}.</source>
        <translation>参数不是有效的 JSON：{reason}。</translation>
    </message>
    <message id="model.arguments_not_object">
        <source>they must be one JSON object</source>
        <translation>它们必须是一个 JSON 对象</translation>
    </message>
    <message id="model.arguments_too_deep">
        <source>they are nested over {depth} deep</source>
        <translation>它们的嵌套超过了 {depth} 层</translation>
    </message>
    <message id="model.available">
        <source>Available: {known}.</source>
        <translation>可用的有：{known}。</translation>
    </message>
    <message id="model.bad_key">
        <source>The key holds characters that no key has.</source>
        <translation>密钥中含有不应出现的字符。</translation>
    </message>
    <message id="model.broke_off">
        <source>{server} broke off before the answer was complete.</source>
        <translation>{server} 在回答完成前中断了。</translation>
    </message>
    <message id="model.call_not_json">
        <source>The call is unfinished or not in the right form.</source>
        <translation>该调用不完整，或格式不正确。</translation>
    </message>
    <message id="model.check_address">
        <source>Check the address.</source>
        <translation>请检查地址。</translation>
    </message>
    <message id="model.choose_gguf">
        <source>Choose a .gguf file.</source>
        <translation>请选择 .gguf 文件。</translation>
    </message>
    <message id="model.choose_model">
        <source>Choose a model on the Models page.</source>
        <translation>请在“模型”页选择模型。</translation>
    </message>
    <message id="model.choose_one">
        <source>Choose one on the Models page.</source>
        <translation>请在“模型”页选择一个。</translation>
    </message>
    <message id="model.does_not_fit">
        <source>{name} does not fit in memory.</source>
        <translation>内存放不下 {name}。</translation>
    </message>
    <message id="model.download_again">
        <source>Download it again.</source>
        <translation>请重新下载。</translation>
    </message>
    <message id="model.ended_early">
        <source>{server} ended the answer early ({reason}).</source>
        <translation>{server} 提前结束了回答（{reason}）。</translation>
    </message>
    <message id="model.endless">
        <source>{server} sent over {megabytes} MB without coming to an end.</source>
        <translation>{server} 已发送超过 {megabytes} MB，仍未结束。</translation>
    </message>
    <message id="model.enter_key">
        <source>Enter it on the Models page.</source>
        <translation>请在“模型”页输入。</translation>
    </message>
    <message id="model.file_missing">
        <source>The model file {path} is missing.</source>
        <translation>找不到模型文件 {path}。</translation>
    </message>
    <message id="model.filtered">
        <source>The provider&apos;s content filter stopped the answer.</source>
        <translation>服务商的内容过滤中止了回答。</translation>
    </message>
    <message id="model.free_memory">
        <source>Close other programs, lower the context size in Settings, or use a smaller model.</source>
        <translation>请关闭其他程序，在“设置”中减小上下文长度，或使用更小的模型。</translation>
    </message>
    <message id="model.header_damaged">
        <source>Deskhand could not load {name}: its header is incomplete or damaged.</source>
        <translation>Deskhand 无法加载 {name}：文件头不完整或已损坏。</translation>
    </message>
    <message id="model.image_unread">
        <source>The model could not read an image.</source>
        <translation>模型无法读取其中一张图片。</translation>
    </message>
    <message id="model.images_refused">
        <source>The model could not take these images.</source>
        <translation>模型无法接收这些图片。</translation>
    </message>
    <message id="model.look_for_gguf">
        <source>Look for a repository whose name ends in -GGUF.</source>
        <translation>请找名称以 -GGUF 结尾的仓库。</translation>
    </message>
    <message id="model.lower_context">
        <source>Lower the context size in Settings.</source>
        <translation>请在“设置”中减小上下文长度。</translation>
    </message>
    <message id="model.may_be_ollamas">
        <source>Ollama is not running, so “{name}” may be one of its models, or {provider}&apos;s.</source>
        <translation>Ollama 未运行，因此“{name}”可能是它的模型，也可能是 {provider} 的模型。</translation>
    </message>
    <message id="model.maybe_damaged">
        <source>Retry. If it happens again, the file may be damaged or too new for this runtime.</source>
        <translation>请重试。如果再次发生，文件可能已损坏，或对此运行时来说太新。</translation>
    </message>
    <message id="model.needs_memory">
        <source>It needs about {needed:.1f} GB, and {free:.1f} GB are free.</source>
        <translation>它需要约 {needed:.1f} GB，目前空闲 {free:.1f} GB。</translation>
    </message>
    <message id="model.no_chat_gguf">
        <source>No GGUF file of {repository} is a chat model.</source>
        <translation>{repository} 的 GGUF 文件都不是对话模型。</translation>
    </message>
    <message id="model.no_cpu_library">
        <source>llama.cpp has no library for this processor.</source>
        <translation>llama.cpp 没有适用于此处理器的库。</translation>
    </message>
    <message id="model.no_effort">
        <source>{model} has no setting for reasoning effort.</source>
        <translation>{model} 不支持设置推理强度。</translation>
    </message>
    <message id="model.no_gguf">
        <source>{repository} has no GGUF file.</source>
        <translation>{repository} 中没有 GGUF 文件。</translation>
    </message>
    <message id="model.no_grammar">
        <source>The built-in runtime cannot follow this schema.</source>
        <translation>内置运行时无法遵循此架构（schema）。</translation>
    </message>
    <message id="model.no_key">
        <source>There is no key for {name}.</source>
        <translation>没有 {name} 的密钥。</translation>
    </message>
    <message id="model.no_list">
        <source>{server} sent no list of models.</source>
        <translation>{server} 没有返回模型列表。</translation>
    </message>
    <message id="model.no_models">
        <source>none</source>
        <translation>无</translation>
    </message>
    <message id="model.no_native_tools">
        <source>{server} takes no tools for {model}, so they are described in the prompt, which is less reliable.</source>
        <translation>{server} 不接受 {model} 的工具，因此改在提示词中描述工具，可靠性较低。</translation>
    </message>
    <message id="model.no_temperature">
        <source>{model} takes no temperature, so it used its own.</source>
        <translation>{model} 不支持设置温度，因此使用了它自己的温度。</translation>
    </message>
    <message id="model.no_temperature_thinking">
        <source>{model} takes a temperature only with thinking off.</source>
        <translation>{model} 仅在关闭思考时才支持设置温度。</translation>
    </message>
    <message id="model.none">
        <source>No chat model is set up yet.</source>
        <translation>还没有设置对话模型。</translation>
    </message>
    <message id="model.not_a_repository">
        <source>“{text}” is not a repository.</source>
        <translation>“{text}”不是仓库名。</translation>
    </message>
    <message id="model.not_gguf">
        <source>{name} is not a GGUF model.</source>
        <translation>{name} 不是 GGUF 模型。</translation>
    </message>
    <message id="model.not_loaded">
        <source>llama.cpp could not load {path}.</source>
        <translation>llama.cpp 无法加载 {path}。</translation>
    </message>
    <message id="model.odd_event">
        <source>{server} sent something that its API does not have.</source>
        <translation>{server} 发送了不符合其 API 的内容。</translation>
    </message>
    <message id="model.other_file">
        <source>Choose another model, or a newer file of this one.</source>
        <translation>请换一个模型，或使用此模型较新的文件。</translation>
    </message>
    <message id="model.other_ggufs">
        <source>Adapters, drafts, embedders and vocabularies cannot answer by themselves.</source>
        <translation>适配器、草稿模型、嵌入模型和词表无法单独回答问题。</translation>
    </message>
    <message id="model.paste_key">
        <source>Copy and paste it again.</source>
        <translation>请重新复制粘贴。</translation>
    </message>
    <message id="model.projector_not_loaded">
        <source>llama.cpp could not load the vision file {path}.</source>
        <translation>llama.cpp 无法加载视觉文件 {path}。</translation>
    </message>
    <message id="model.prompt_size">
        <source>it has {size} tokens, and the context holds {context}</source>
        <translation>它有 {size} Token，而上下文只能容纳 {context}</translation>
    </message>
    <message id="model.reinstall">
        <source>Reinstall Deskhand, or use Ollama.</source>
        <translation>请重新安装 Deskhand，或使用 Ollama。</translation>
    </message>
    <message id="model.reword">
        <source>Reword the question.</source>
        <translation>请换个说法提问。</translation>
    </message>
    <message id="model.runtime_failed">
        <source>llama.cpp failed: {reason}.</source>
        <translation>llama.cpp 出错：{reason}。</translation>
    </message>
    <message id="model.shorten">
        <source>Shorten the message, attach it as a file, or raise the context size in Settings.</source>
        <translation>请缩短消息、把它作为文件附加，或在“设置”中增大上下文长度。</translation>
    </message>
    <message id="model.template_failed">
        <source>The model&apos;s chat template failed: {reason}</source>
        <translation>模型的对话模板出错：{reason}</translation>
    </message>
    <message id="model.too_long">
        <source>The prompt does not fit the model&apos;s context: {detail}.</source>
        <translation>提示词超出了模型的上下文：{detail}。</translation>
    </message>
    <message id="model.tool_left_out">
        <source>{server} refuses the tool {tool}, so it was left out.</source>
        <translation>{server} 拒绝了工具 {tool}，因此未提供该工具。</translation>
    </message>
    <message id="model.tool_simplified">
        <source>{server} refuses part of the schema of the tool {tool}, so it got a simpler one.</source>
        <translation>{server} 拒绝了工具 {tool} 的部分参数定义，因此改用了简化的定义。</translation>
    </message>
    <message id="model.unknown">
        <source>There is no model named “{name}”.</source>
        <translation>没有名为“{name}”的模型。</translation>
    </message>
    <message id="model.unknown_endpoint">
        <source>There is no endpoint named “{name}”.</source>
        <translation>没有名为“{name}”的端点。</translation>
    </message>
    <message id="model.why_not_loaded">
        <source>The file may be incomplete, too new for this runtime or too large for memory. Choose another model.</source>
        <translation>文件可能不完整、对此运行时来说太新，或超出内存。请换一个模型。</translation>
    </message>
    <message id="model.write_id">
        <source>Write ollama:{name} or {id}.</source>
        <translation>请写成 ollama:{name} 或 {id}。</translation>
    </message>
    <message id="model.write_repository">
        <source>Write it as owner/name.</source>
        <translation>请写成 所有者/名称。</translation>
    </message>
    <message id="model_setup.bad_context">
        <source>The context must be from 1 to {most:,} tokens.</source>
        <translation>上下文长度必须在 1 到 {most:,} Token 之间。</translation>
    </message>
    <message id="model_setup.bad_endpoint_name">
        <source>“{name}” cannot be an endpoint&apos;s name.</source>
        <translation>“{name}”不能用作端点的名称。</translation>
    </message>
    <message id="model_setup.not_on_a_server">
        <source>Only a model of Ollama or of an endpoint can be tested.</source>
        <translation>只能测试 Ollama 或端点上的模型。</translation>
    </message>
    <message id="model_setup.choose_another">
        <source>Choose another model.</source>
        <translation>请换一个模型。</translation>
    </message>
    <message id="agent.no_rest">
        <source>No earlier answer in this chat left files unread.</source>
        <translation>此对话之前的回答没有留下未读的文件。</translation>
    </message>
    <message id="agent.no_such_folder">
        <source>This chat&apos;s files have no folder named “{name}”.</source>
        <translation>此对话的文件中没有名为“{name}”的文件夹。</translation>
    </message>
    <message id="agent.period">
        <source>Limited to the files last changed from {first} to {last}. There are {count:,}.</source>
        <translation>仅限最后修改于 {first} 至 {last} 的文件，共 {count:,} 个。</translation>
    </message>
    <message id="agent.sampled_file">
        <source>{name} is too long to read whole, so evenly spread parts of it were read.</source>
        <translation>{name} 太长，无法全部读完，因此只读了均匀分布的部分内容。</translation>
    </message>
    <message id="agent.scope_advice">
        <source>Add it to a collection that the chat uses, or attach it.</source>
        <translation>请将它加入此对话使用的集合，或将它作为附件。</translation>
    </message>
    <message id="agent.scope_outside">
        <source>Nothing at {path} can be searched in this chat.</source>
        <translation>此对话无法搜索 {path} 中的任何内容。</translation>
    </message>
    <message id="model_setup.choose_main_file">
        <source>Choose the model&apos;s main file.</source>
        <translation>请选择模型的主文件。</translation>
    </message>
    <message id="model_setup.enter_as_key">
        <source>Enter it as the key instead.</source>
        <translation>请把它填在密钥一栏。</translation>
    </message>
    <message id="model_setup.enter_model">
        <source>Check the address, or enter a model&apos;s name under More settings.</source>
        <translation>请检查地址，或在“更多设置”中输入模型名称。</translation>
    </message>
    <message id="model_setup.file_missing">
        <source>{repository} has no file {file}.</source>
        <translation>{repository} 中没有文件 {file}。</translation>
    </message>
    <message id="model_setup.from_environment">
        <source>That endpoint is set by LLM_BASE_URL, and is not saved.</source>
        <translation>该端点由 LLM_BASE_URL 指定，并未保存。</translation>
    </message>
    <message id="model_setup.name_a_model">
        <source>Name a model, such as qwen3:4b.</source>
        <translation>请填写模型名称，例如 qwen3:4b。</translation>
    </message>
    <message id="model_setup.name_without_colon">
        <source>Choose another, without a colon.</source>
        <translation>请换一个不含冒号的名称。</translation>
    </message>
    <message id="model_setup.no_chat_models">
        <source>{server} lists no chat model.</source>
        <translation>{server} 没有列出任何对话模型。</translation>
    </message>
    <message id="model_setup.not_a_chat_model">
        <source>{file} is not a chat model.</source>
        <translation>{file} 不是对话模型。</translation>
    </message>
    <message id="model_setup.password_in_address">
        <source>The address holds a password.</source>
        <translation>地址中含有密码。</translation>
    </message>
    <message id="model_setup.trial_failed">
        <source>The key is saved, but a test message to {model} failed: {cause}</source>
        <translation>密钥已保存，但发给 {model} 的测试消息失败了：{cause}</translation>
    </message>
    <message id="ollama.check_address">
        <source>Check Ollama&apos;s address in Settings.</source>
        <translation>请在“设置”中检查 Ollama 的地址。</translation>
    </message>
    <message id="ollama.check_name">
        <source>Check the name.</source>
        <translation>请检查名称。</translation>
    </message>
    <message id="ollama.install_it">
        <source>Install it, or choose another model.</source>
        <translation>请安装它，或换一个模型。</translation>
    </message>
    <message id="ollama.not_pulled">
        <source>Ollama could not pull {model}: {reason}.</source>
        <translation>Ollama 无法拉取 {model}：{reason}。</translation>
    </message>
    <message id="ollama.not_run">
        <source>Ollama could not run the model: {reason}.</source>
        <translation>Ollama 无法运行该模型：{reason}。</translation>
    </message>
    <message id="ollama.odd_reply">
        <source>The server at Ollama&apos;s address did not answer as Ollama does.</source>
        <translation>Ollama 地址上的服务器给出的回应不像 Ollama。</translation>
    </message>
    <message id="ollama.see_why">
        <source>Run `ollama serve` to see why.</source>
        <translation>运行 `ollama serve` 可查看原因。</translation>
    </message>
    <message id="ollama.smaller_model">
        <source>Choose a smaller model, or lower the context size in Settings.</source>
        <translation>请选择更小的模型，或在“设置”中减小上下文长度。</translation>
    </message>
    <message id="ollama.start_it">
        <source>Start it, then retry.</source>
        <translation>请启动它后重试。</translation>
    </message>
    <message id="ollama.unreachable">
        <source>Ollama cannot be reached at {url}.</source>
        <translation>无法连接 {url} 上的 Ollama。</translation>
    </message>
    <message id="ollama.would_not_start">
        <source>Ollama cannot be reached at {url}, and would not start.</source>
        <translation>无法连接 {url} 上的 Ollama，也无法启动它。</translation>
    </message>
    <message id="peer.add_by_own_address">
        <source>Add the agent by its own address.</source>
        <translation>请用智能体自己的地址来添加。</translation>
    </message>
    <message id="peer.add_with_token">
        <source>Add it again, with its token.</source>
        <translation>请带上令牌重新添加。</translation>
    </message>
    <message id="peer.failed">
        <source>The agent at {url} failed: {reason}</source>
        <translation>{url} 的智能体出错：{reason}</translation>
    </message>
    <message id="peer.other_host">
        <source>The card at {url} names no address on that host.</source>
        <translation>{url} 的名片中没有该主机上的地址。</translation>
    </message>
    <message id="peer.token_refused">
        <source>The agent at {url} refused the token.</source>
        <translation>{url} 的智能体拒绝了令牌。</translation>
    </message>
    <message id="peer.too_long">
        <source>The agent sent over {size:,} characters.</source>
        <translation>智能体发来的内容超过了 {size:,} 个字符。</translation>
    </message>
    <message id="place.attachment">
        <source>attachment {name}</source>
        <translation>附件 {name}</translation>
    </message>
    <message id="place.cell">
        <source>cell {number}</source>
        <translation>第 {number} 个单元格</translation>
    </message>
    <message id="place.file">
        <source>file {name}</source>
        <translation>文件 {name}</translation>
    </message>
    <message id="place.line">
        <source>line {number}</source>
        <translation>第 {number} 行</translation>
    </message>
    <message id="place.lines">
        <source>lines {first}-{last}</source>
        <translation>第 {first}-{last} 行</translation>
    </message>
    <message id="place.message">
        <source>message {number}</source>
        <translation>第 {number} 封邮件</translation>
    </message>
    <message id="place.page">
        <source>page {number}</source>
        <translation>第 {number} 页</translation>
    </message>
    <message id="place.picture">
        <source>picture {number}</source>
        <translation>图片 {number}</translation>
    </message>
    <message id="place.row">
        <source>row {number}</source>
        <translation>第 {number} 行</translation>
    </message>
    <message id="place.rows">
        <source>rows {first}-{last}</source>
        <translation>第 {first}-{last} 行</translation>
    </message>
    <message id="place.slide">
        <source>slide {number}</source>
        <translation>第 {number} 张幻灯片</translation>
    </message>
    <message id="proxy.address_form">
        <source>Write it as http://host:port or socks5://host:port.</source>
        <translation>请写成 http://主机:端口 或 socks5://主机:端口。</translation>
    </message>
    <message id="proxy.not_an_address">
        <source>That is not a proxy&apos;s address.</source>
        <translation>这不是代理地址。</translation>
    </message>
    <message id="rule.bad_pattern">
        <source>“{pattern}” is not a valid pattern: {reason}.</source>
        <translation>“{pattern}”不是有效的模式：{reason}。</translation>
    </message>
    <message id="rule.found">
        <source>{kind}: {count}</source>
        <translation>{kind}：{count}</translation>
    </message>
    <message id="rule.simplify">
        <source>Simplify it on the Guardrails page.</source>
        <translation>请在“护栏”页简化它。</translation>
    </message>
    <message id="rule.slow_pattern">
        <source>The pattern “{pattern}” takes too long, so this text could not be checked.</source>
        <translation>模式“{pattern}”耗时过长，无法检查这段文字。</translation>
    </message>
    <message id="rule.too_many_entries">
        <source>A list may have {count:,} entries at most.</source>
        <translation>一个列表最多 {count:,} 项。</translation>
    </message>
    <message id="sampling.bad_effort">
        <source>The effort must be low, medium or high, not “{given}”.</source>
        <translation>推理强度必须是 low、medium 或 high，不能是“{given}”。</translation>
    </message>
    <message id="sampling.bad_temperature">
        <source>The temperature must be a number from 0 to {most}, not “{given}”.</source>
        <translation>温度必须是 0 到 {most} 之间的数字，不能是“{given}”。</translation>
    </message>
    <message id="schema.unusable">
        <source>The tool&apos;s own schema cannot be used ({reason}).</source>
        <translation>工具自身的参数定义无法使用（{reason}）。</translation>
    </message>
    <message id="secrets.memory_only">
        <source>No system keyring is available, so the key is kept in memory only until Deskhand quits.</source>
        <translation>没有可用的系统密钥环，密钥只保存在内存中，直到 Deskhand 退出。</translation>
    </message>
    <message id="serve.bad_port">
        <source>A port is a number up to 65535.</source>
        <translation>端口是不超过 65535 的数字。</translation>
    </message>
    <message id="serve.local_only">
        <source>Local-only collections are never served, and no other was named.</source>
        <translation>仅限本地的资料集一律不对外提供，而你没有指定其他资料集。</translation>
    </message>
    <message id="settings.invalid">
        <source>That setting is not valid: {error}.</source>
        <translation>该设置无效：{error}。</translation>
    </message>
    <message id="settings.unknown">
        <source>There is no setting named {name}.</source>
        <translation>没有名为 {name} 的设置。</translation>
    </message>
    <message id="skill.bad_name">
        <source>A skill&apos;s name has up to {length} letters, digits and hyphens; “{name}” has not.</source>
        <translation>技能名称最多 {length} 个字母、数字或连字符，“{name}”不符合。</translation>
    </message>
    <message id="skill.cannot_unpack">
        <source>{name} cannot be unpacked: {reason}.</source>
        <translation>无法解压 {name}：{reason}。</translation>
    </message>
    <message id="skill.fault">
        <source>{file} has a fault: {reason}.</source>
        <translation>{file} 有错误：{reason}。</translation>
    </message>
    <message id="skill.fault_in_line">
        <source>{file} has a fault in line {line}: {reason}.</source>
        <translation>{file} 的第 {line} 行有错误：{reason}。</translation>
    </message>
    <message id="skill.file_too_large">
        <source>{name} is larger than {size} MB.</source>
        <translation>{name} 大于 {size} MB。</translation>
    </message>
    <message id="skill.file_unreadable">
        <source>{name} cannot be read: {reason}.</source>
        <translation>无法读取 {name}：{reason}。</translation>
    </message>
    <message id="skill.incomplete">
        <source>{file} needs a name and a description.</source>
        <translation>{file} 需要名称和描述。</translation>
    </message>
    <message id="skill.installed_already">
        <source>A skill named “{name}” is installed already.</source>
        <translation>已安装名为“{name}”的技能。</translation>
    </message>
    <message id="skill.known">
        <source>The skills are: {names}.</source>
        <translation>现有技能：{names}。</translation>
    </message>
    <message id="skill.no_front_matter">
        <source>{file} must begin with a name and a description between two lines of ---.</source>
        <translation>{file} 的开头必须是夹在两行 --- 之间的名称和描述。</translation>
    </message>
    <message id="skill.no_such_file">
        <source>The skill {skill} has no file “{name}”.</source>
        <translation>技能 {skill} 中没有文件“{name}”。</translation>
    </message>
    <message id="skill.no_such_skill">
        <source>There is no skill named “{name}”.</source>
        <translation>没有名为“{name}”的技能。</translation>
    </message>
    <message id="skill.none">
        <source>none</source>
        <translation>无</translation>
    </message>
    <message id="skill.none_in_source">
        <source>There is no {file} in {source}.</source>
        <translation>{source} 中没有 {file}。</translation>
    </message>
    <message id="skill.not_yaml">
        <source>it is not YAML</source>
        <translation>它不是 YAML</translation>
    </message>
    <message id="skill.other_folder_name">
        <source>Other programs may refuse it: its folder has another name.</source>
        <translation>其他程序可能不接受它：它的文件夹名称与其不同。</translation>
    </message>
    <message id="skill.remove_first">
        <source>Remove it first.</source>
        <translation>请先移除它。</translation>
    </message>
    <message id="skill.source_missing">
        <source>{path} does not exist.</source>
        <translation>{path} 不存在。</translation>
    </message>
    <message id="skill.too_large">
        <source>A skill may have {files:,} files and {size} MB at most.</source>
        <translation>一个技能最多 {files:,} 个文件、{size} MB。</translation>
    </message>
    <message id="skill.unusual_name">
        <source>Other programs may refuse this name: use lower case and single hyphens.</source>
        <translation>其他程序可能不接受此名称：请使用小写字母和单个连字符。</translation>
    </message>
    <message id="skills.name_taken">
        <source>A skill named “{name}” exists already.</source>
        <translation>已有名为“{name}”的技能。</translation>
    </message>
    <message id="skills.not_removable">
        <source>Only a skill that was installed here can be removed.</source>
        <translation>只有在这里安装的技能才能移除。</translation>
    </message>
    <message id="skills.switch_off_instead">
        <source>Switch it off instead.</source>
        <translation>请改为关闭它。</translation>
    </message>
    <message id="store.closed">
        <source>That has just been closed or deleted.</source>
        <translation>它刚刚已被关闭或删除。</translation>
    </message>
    <message id="store.collection_exists">
        <source>A collection named “{name}” already exists.</source>
        <translation>已有名为“{name}”的资料集。</translation>
    </message>
    <message id="store.collection_name_length">
        <source>A collection&apos;s name needs 1 to {most} characters.</source>
        <translation>资料集名称需要 1 到 {most} 个字符。</translation>
    </message>
    <message id="store.collections_are">
        <source>The collections are: {names}.</source>
        <translation>现有资料集：{names}。</translation>
    </message>
    <message id="store.damaged">
        <source>{path} is damaged.</source>
        <translation>{path} 已损坏。</translation>
    </message>
    <message id="store.foreign_turn">
        <source>That message is not part of this conversation.</source>
        <translation>该消息不属于此对话。</translation>
    </message>
    <message id="store.no_collection">
        <source>There is no collection named “{name}”.</source>
        <translation>没有名为“{name}”的资料集。</translation>
    </message>
    <message id="store.no_conversation">
        <source>That conversation no longer exists.</source>
        <translation>该对话已不存在。</translation>
    </message>
    <message id="store.restore_or_move">
        <source>Restore it from a backup, or move it away.</source>
        <translation>请从备份恢复，或把它移走。</translation>
    </message>
    <message id="store.start_new_conversation">
        <source>Start a new one.</source>
        <translation>请开始新对话。</translation>
    </message>
    <message id="store.too_new">
        <source>{path} was written by a newer Deskhand.</source>
        <translation>{path} 由更新版本的 Deskhand 写入。</translation>
    </message>
    <message id="store.update">
        <source>Update Deskhand to open it.</source>
        <translation>请更新 Deskhand 后再打开。</translation>
    </message>
    <message id="system.try_again">
        <source>Try again.</source>
        <translation>请重试。</translation>
    </message>
    <message id="system.worker_died">
        <source>The {name} stopped unexpectedly (exit code {code}).</source>
        <translation>进程“{name}”意外停止（退出码 {code}）。</translation>
    </message>
    <message id="table.footnotes">
        <source>From row {number} on (“{text}”), the text is taken as notes, not as rows.</source>
        <translation>从第 {number} 行（“{text}”）起的文字被视为注释，不计入数据行。</translation>
    </message>
    <message id="table.header_assumed">
        <source>The first row ({names}) is taken as the header, not as data.</source>
        <translation>第一行（{names}）被视为表头，不计入数据。</translation>
    </message>
    <message id="table.hidden_columns">
        <source>Hidden columns are included: {names}.</source>
        <translation>已包含隐藏的列：{names}。</translation>
    </message>
    <message id="table.long_rows">
        <source>Row {rows} has more cells than the first, so values may stand in the wrong columns. A cell that holds “{separator}” needs quotes.</source>
        <translation>第 {rows} 行的单元格比第一行多，数值可能错列。含有“{separator}”的单元格需要加引号。</translation>
    </message>
    <message id="table.merged_figure">
        <source>A figure that is merged over several rows counts once.</source>
        <translation>跨多行合并的数字只计一次。</translation>
    </message>
    <message id="table.no_header">
        <source>The table has no header, so its first row is counted as data.</source>
        <translation>此表没有表头，因此第一行按数据计算。</translation>
    </message>
    <message id="table.quoted_rows">
        <source>In row {rows}, quotes enclose lines that look like rows. They are taken as one cell.</source>
        <translation>第 {rows} 行的引号内有多行看似数据行的内容，已按一个单元格处理。</translation>
    </message>
    <message id="table.scans_left_out">
        <source>Tables in this file&apos;s scanned pages or pictures ({count:,}) are not covered. Search finds their text.</source>
        <translation>此文件的扫描页或图片（{count:,} 个）中的表格未包括在内。其中的文字可以通过搜索找到。</translation>
    </message>
    <message id="table.second_header">
        <source>The row “{names}” has words above figures. It is counted as data, though it may be a header.</source>
        <translation>“{names}”这一行是数字上方的文字，已按数据计入，但也可能是表头。</translation>
    </message>
    <message id="table.short_rows">
        <source>Row {rows} has fewer cells than the first. It is counted, with its last cells empty.</source>
        <translation>第 {rows} 行的单元格比第一行少。该行已计入，末尾的单元格按空白处理。</translation>
    </message>
    <message id="table.struck_out">
        <source>Struck-out cells, the first in row {number}, are counted like the others.</source>
        <translation>带删除线的单元格（最早在第 {number} 行）与其他单元格一样计入。</translation>
    </message>
    <message id="table.unclosed_quote">
        <source>A quote is not closed in row {rows}. It is taken to end with its cell.</source>
        <translation>第 {rows} 行有未闭合的引号，已按引号在该单元格末尾结束处理。</translation>
    </message>
    <message id="tables.abbreviated">
        <source>In “{column}”, k, M and B were taken for thousands, millions and billions, as in “{cell}”.</source>
        <translation>“{column}”中的 k、M 和 B 按千、百万和十亿计算，例如“{cell}”。</translation>
    </message>
    <message id="tables.alike">
        <source>Tables that may be other parts of it are not included: {names}.</source>
        <translation>未包含可能是此表其余部分的表格：{names}。</translation>
    </message>
    <message id="tables.and_more">
        <source>{named} and {count} more</source>
        <translation>{named}，另有 {count} 项</translation>
    </message>
    <message id="tables.answered">
        <source>{question} Answered: {answer}.</source>
        <translation>{question}回答：{answer}。</translation>
    </message>
    <message id="tables.as_data">
        <source>data, to be counted</source>
        <translation>数据，应计入</translation>
    </message>
    <message id="tables.as_total">
        <source>a total, to be left out</source>
        <translation>合计，不应计入</translation>
    </message>
    <message id="tables.assumed_reading">
        <source>In “{column}”, “{cell}” was taken to mean {value}, and the other cells likewise.</source>
        <translation>“{column}”中的“{cell}”按 {value} 理解，其他单元格同理。</translation>
    </message>
    <message id="tables.by_zero">
        <source>A division by zero gave an empty value.</source>
        <translation>除数为零，所得的值为空。</translation>
    </message>
    <message id="tables.from_layout">
        <source>Its rows and columns were worked out from the layout of {file}.</source>
        <translation>行和列是根据 {file} 的版面推断的。</translation>
    </message>
    <message id="tables.gaps">
        <source>“{column}” is empty in {count} row(s). If the value above holds for them, use the column “{filled}”.</source>
        <translation>“{column}”有 {count} 行为空。如果这些行沿用上方的值，请使用“{filled}”列。</translation>
    </message>
    <message id="tables.hidden_rows">
        <source>Hidden rows are included: {count}.</source>
        <translation>已计入 {count} 个隐藏行。</translation>
    </message>
    <message id="tables.hidden_sheet">
        <source>The sheet “{sheet}” is hidden in its file.</source>
        <translation>工作表“{sheet}”在文件中是隐藏的。</translation>
    </message>
    <message id="tables.in_percent">
        <source>“{column}” is in percent: 4.5 stands for 4.5%.</source>
        <translation>“{column}”是百分数：4.5 表示 4.5%。</translation>
    </message>
    <message id="tables.in_unit">
        <source>“{column}” is in {unit}.</source>
        <translation>“{column}”的单位是 {unit}。</translation>
    </message>
    <message id="tables.kept_totals">
        <source>Counted as data, since the other rows do not add up to them: {rows}.</source>
        <translation>以下各行与其他行之和不符，按数据计入：{rows}。</translation>
    </message>
    <message id="tables.mixed_units">
        <source>“{column}” mixes currencies or units. The column “{units}” has that of each row.</source>
        <translation>“{column}”混有不同的货币或单位。各行的单位见“{units}”列。</translation>
    </message>
    <message id="tables.mostly_text">
        <source>“{column}” holds both text and numbers, so it is compared and sorted as text.</source>
        <translation>“{column}”中既有文字也有数字，因此按文字比较和排序。</translation>
    </message>
    <message id="tables.neighbours">
        <source>Other tables on its sheet are not included: {names}.</source>
        <translation>不包括同一工作表上的其他表格：{names}。</translation>
    </message>
    <message id="tables.no_file">
        <source>No file with tables is named “{name}”.</source>
        <translation>没有名为“{name}”的含表格文件。</translation>
    </message>
    <message id="tables.no_match">
        <source>No table matches “{words}”.</source>
        <translation>没有与“{words}”相符的表格。</translation>
    </message>
    <message id="tables.no_plain_sum">
        <source>“{column}” mixes currencies or units ({units}), which have no common sum, average or extreme. Group by the column “{unit_column}”</source>
        <translation>“{column}”混有不同的货币或单位（{units}），不能一起求和、求平均或比较大小。请按“{unit_column}”列分组</translation>
    </message>
    <message id="tables.none">
        <source>No table was found in the text of {file}.</source>
        <translation>在 {file} 的文字中没有找到表格。</translation>
    </message>
    <message id="tables.not_a_number">
        <source>“{cell}” is not a number</source>
        <translation>“{cell}”不是数字</translation>
    </message>
    <message id="tables.not_dates">
        <source>Left out of “{column}”, as not dates: {cells}.</source>
        <translation>“{column}”中不是日期而未计入的单元格：{cells}。</translation>
    </message>
    <message id="tables.not_numbers">
        <source>Left out of “{column}”, as not numbers: {cells}.</source>
        <translation>“{column}”中不是数字而未计入的单元格：{cells}。</translation>
    </message>
    <message id="tables.note_on">
        <source>{table}: {note}</source>
        <translation>{table}：{note}</translation>
    </message>
    <message id="tables.only_select">
        <source>only one SELECT is allowed</source>
        <translation>只允许一条 SELECT 语句</translation>
    </message>
    <message id="tables.repeated">
        <source>Rows that repeat the header are left out: {count}.</source>
        <translation>有 {count} 行重复了表头，未计入。</translation>
    </message>
    <message id="tables.respelled">
        <source>In “{column}”, labels that differ only in case, width or a full stop count as one: “{cell}” is “{usual}”.</source>
        <translation>“{column}”中仅大小写、全半角或句号不同的文字视为相同：“{cell}”即“{usual}”。</translation>
    </message>
    <message id="tables.rounded">
        <source>Figures are rounded to {digits} digits.</source>
        <translation>数字已舍入到 {digits} 位有效数字。</translation>
    </message>
    <message id="tables.serial_dates">
        <source>The numbers in “{column}” were taken for dates: {cell} is {date}.</source>
        <translation>“{column}”中的数字按日期理解：{cell} 即 {date}。</translation>
    </message>
    <message id="tables.short_years">
        <source>In “{column}”, years of two digits were taken to lie from {first} to {last}.</source>
        <translation>“{column}”中的两位数年份按 {first} 年至 {last} 年理解。</translation>
    </message>
    <message id="tables.sides">
        <source>In “{column}”, amounts marked {marks} are counted as negative.</source>
        <translation>在“{column}”中，标有 {marks} 的金额按负数计算。</translation>
    </message>
    <message id="tables.syntax">
        <source>its syntax is wrong near “{near}”</source>
        <translation>“{near}”附近有语法错误</translation>
    </message>
    <message id="tables.too_large">
        <source>it needs too much memory</source>
        <translation>所需内存过多</translation>
    </message>
    <message id="tables.too_many_rows">
        <source>Only the first {count} rows of the result are given.</source>
        <translation>只给出结果的前 {count} 行。</translation>
    </message>
    <message id="tables.too_slow">
        <source>it took over {seconds} s</source>
        <translation>用时超过 {seconds} 秒</translation>
    </message>
    <message id="tables.too_wide">
        <source>Only the first {count} columns are read.</source>
        <translation>只读取了前 {count} 列。</translation>
    </message>
    <message id="tables.total_or_data">
        <source>Is this data, or a total of other rows: {rows}?</source>
        <translation>这是数据，还是其他行的合计：{rows}？</translation>
    </message>
    <message id="tables.totals">
        <source>Left out as totals, since they add up other rows: {rows}. The table {name} holds them.</source>
        <translation>以下各行是其他行的合计，未计入：{rows}。可在表 {name} 中查到。</translation>
    </message>
    <message id="tables.unclosed">
        <source>a quote is not closed, or it is nested too deep</source>
        <translation>引号未闭合，或嵌套过深</translation>
    </message>
    <message id="tables.uncomputed">
        <source>Left out of “{column}”: {count} formula(s) with no stored result. Saving the file in a spreadsheet program computes them.</source>
        <translation>“{column}”中有 {count} 个公式没有保存结果，未计入。用电子表格程序保存该文件即可算出。</translation>
    </message>
    <message id="tables.units">
        <source>The table gives its units as “{units}”.</source>
        <translation>表格注明的单位是“{units}”。</translation>
    </message>
    <message id="tables.unproven_totals">
        <source>Left out as totals, though the other rows do not add up to them: {rows}.</source>
        <translation>以下各行按合计处理，未计入，但与其他行之和不符：{rows}。</translation>
    </message>
    <message id="tables.unreadable">
        <source>{file} cannot be read ({reason}).</source>
        <translation>无法读取 {file}（{reason}）。</translation>
    </message>
    <message id="tables.which_reading">
        <source>In “{column}”, does “{cell}” mean {first} or {second}?</source>
        <translation>“{column}”中的“{cell}”是指 {first} 还是 {second}？</translation>
    </message>
    <message id="team.hand_off">
        <source>Hand off to {agent}</source>
        <translation>交给 {agent}</translation>
    </message>
    <message id="team.hand_off_limit">
        <source>The limit of {count} hand-offs is reached. Answer yourself.</source>
        <translation>已达到 {count} 次交接的上限。请自己回答。</translation>
    </message>
    <message id="team.list_members">
        <source>List its members instead.</source>
        <translation>请改为直接列出其成员。</translation>
    </message>
    <message id="team.no_answer">
        <source>{agent} gave no answer.</source>
        <translation>{agent} 没有给出回答。</translation>
    </message>
    <message id="team.node_failed">
        <source>The node {node} did not succeed.</source>
        <translation>节点 {node} 没有成功。</translation>
    </message>
    <message id="team.one_takes_over">
        <source>Only one member can take over.</source>
        <translation>只能由一名成员接手。</translation>
    </message>
    <message id="team.raise_steps">
        <source>Raise “limits: steps”.</source>
        <translation>请提高“limits: steps”。</translation>
    </message>
    <message id="team.remote_asks">
        <source>{agent} asks, and will be sent your answer: {question}</source>
        <translation>{agent} 提问，你的回答会发给它：{question}</translation>
    </message>
    <message id="team.see_tools">
        <source>See the Tools page.</source>
        <translation>请查看“工具”页。</translation>
    </message>
    <message id="team.send">
        <source>Send a message to the agent {agent} at {host}</source>
        <translation>给位于 {host} 的智能体 {agent} 发送消息</translation>
    </message>
    <message id="team.step_limit">
        <source>The graph reached its limit of {count} steps.</source>
        <translation>流程图已达到 {count} 步的上限。</translation>
    </message>
    <message id="team.swarm_in_swarm">
        <source>The swarm “{name}” has another swarm as a member.</source>
        <translation>接力团队“{name}”的成员中有另一个接力团队。</translation>
    </message>
    <message id="team.task_state">
        <source>Its task is {state}.</source>
        <translation>它的任务状态是 {state}。</translation>
    </message>
    <message id="team.too_deep">
        <source>The team “{name}” contains itself, or is nested over {depth} deep.</source>
        <translation>团队“{name}”包含了自己，或嵌套超过 {depth} 层。</translation>
    </message>
    <message id="team.tool_missing">
        <source>The node {node} needs the tool {tool}, which is not available.</source>
        <translation>节点 {node} 需要工具 {tool}，但它不可用。</translation>
    </message>
    <message id="team.unknown_guardrail">
        <source>“{name}” needs the guardrail “{guardrail}”, which does not exist.</source>
        <translation>“{name}”需要护栏“{guardrail}”，但它不存在。</translation>
    </message>
    <message id="tool.calculate">
        <source>Exact arithmetic, such as (1200 - 950) / 950 * 100 or sqrt(2).</source>
        <translation>精确计算，例如 (1200 - 950) / 950 * 100 或 sqrt(2)。</translation>
    </message>
    <message id="tool.calculate.summary">
        <source>Calculate {expression}</source>
        <translation>计算 {expression}</translation>
    </message>
    <message id="tool.code_failed">
        <source>It ended with exit code {code}.</source>
        <translation>它已结束，退出码为 {code}。</translation>
    </message>
    <message id="tool.code_timed_out">
        <source>It was stopped after {seconds} s.</source>
        <translation>运行 {seconds} 秒后已被停止。</translation>
    </message>
    <message id="tool.code_too_loud">
        <source>It was stopped after {size} MB of output.</source>
        <translation>输出达到 {size} MB，已被停止。</translation>
    </message>
    <message id="tool.document_ends">
        <source>The document ends before that: it has {count} passages.</source>
        <translation>文档在那之前就结束了：它共有 {count} 个段落。</translation>
    </message>
    <message id="tool.edit_file">
        <source>Replace a piece of text that occurs exactly once in a file.</source>
        <translation>替换文件中恰好出现一次的一段文字。</translation>
    </message>
    <message id="tool.edit_file.summary">
        <source>Change {path}</source>
        <translation>修改 {path}</translation>
    </message>
    <message id="tool.fact_local_only">
        <source>This chat holds local-only content, and facts go to every model.</source>
        <translation>此对话含有仅限本地的内容，而记忆会提供给每个模型。</translation>
    </message>
    <message id="tool.fact_too_long">
        <source>A fact may have {each:,} characters, and all together {total:,}.</source>
        <translation>一条记忆最多 {each:,} 个字符，总共最多 {total:,} 个。</translation>
    </message>
    <message id="tool.fetch_page">
        <source>Read a web page.</source>
        <translation>阅读网页。</translation>
    </message>
    <message id="tool.fetch_page.summary">
        <source>Fetch a page from {host}: {url}</source>
        <translation>从 {host} 获取网页：{url}</translation>
    </message>
    <message id="tool.find_tools.summary">
        <source>Look for a tool: {need}</source>
        <translation>查找工具：{need}</translation>
    </message>
    <message id="tool.list_files">
        <source>List a folder. Without a path, list the folders that you may use.</source>
        <translation>列出文件夹；不指定路径则列出可以使用的文件夹。</translation>
    </message>
    <message id="tool.list_files.granted">
        <source>List the granted folders</source>
        <translation>列出已授权的文件夹</translation>
    </message>
    <message id="tool.list_files.summary">
        <source>List files: {path}</source>
        <translation>列出文件：{path}</translation>
    </message>
    <message id="tool.load_skill">
        <source>Get a skill&apos;s instructions, or one of its files.</source>
        <translation>获取技能的指令，或它的某个文件。</translation>
    </message>
    <message id="tool.load_skill.summary">
        <source>Load the skill {name} {file}</source>
        <translation>加载技能 {name} {file}</translation>
    </message>
    <message id="tool.mcp.remote_summary">
        <source>Use “{title}” of the server {server}, which gets these arguments</source>
        <translation>使用服务器 {server} 的“{title}”，这些参数会发给它</translation>
    </message>
    <message id="tool.mcp.summary">
        <source>Use “{title}” of the server {server}</source>
        <translation>使用服务器 {server} 的“{title}”</translation>
    </message>
    <message id="tool.move_file">
        <source>Move or rename a file.</source>
        <translation>移动或重命名文件。</translation>
    </message>
    <message id="tool.move_file.summary">
        <source>Move {source} to {target}</source>
        <translation>把 {source} 移动到 {target}</translation>
    </message>
    <message id="tool.no_document">
        <source>No document is named “{name}”. There are:</source>
        <translation>没有名为“{name}”的文档。现有：</translation>
    </message>
    <message id="tool.no_interpreter">
        <source>The script needs {name}, which is not installed.</source>
        <translation>脚本需要 {name}，但它没有安装。</translation>
    </message>
    <message id="tool.no_match">
        <source>Nothing matches.</source>
        <translation>没有匹配的内容。</translation>
    </message>
    <message id="tool.no_such_page">
        <source>That result has {pages} pages.</source>
        <translation>该结果共有 {pages} 页。</translation>
    </message>
    <message id="tool.no_such_result">
        <source>There is no result with that id.</source>
        <translation>没有该 ID 的结果。</translation>
    </message>
    <message id="tool.query_failed">
        <source>The query failed: {reason}.</source>
        <translation>查询失败：{reason}。</translation>
    </message>
    <message id="tool.query_tables">
        <source>Exact counts and sums from the tables in the user&apos;s spreadsheets and documents, with a SQLite SELECT. Call it without sql first, to see the tables and their columns.</source>
        <translation>用 SQLite 的 SELECT 语句，从用户的电子表格和文档中的表格得出精确的计数与总和。先不带 sql 调用，以查看各表及其列。</translation>
    </message>
    <message id="tool.query_tables.summary">
        <source>Query the tables: {sql} {file}</source>
        <translation>查询表格：{sql} {file}</translation>
    </message>
    <message id="tool.read_document">
        <source>Read one of the user&apos;s documents in order. Without a file, list them.</source>
        <translation>按顺序阅读用户的一个文档；不指定文件则列出文档。</translation>
    </message>
    <message id="tool.read_document.list">
        <source>List the library&apos;s documents</source>
        <translation>列出资料库中的文档</translation>
    </message>
    <message id="tool.read_document.summary">
        <source>Read the library: {file}</source>
        <translation>阅读资料库：{file}</translation>
    </message>
    <message id="tool.read_file">
        <source>Read a file.</source>
        <translation>读取文件。</translation>
    </message>
    <message id="tool.read_file.summary">
        <source>Read {path}</source>
        <translation>读取 {path}</translation>
    </message>
    <message id="tool.read_result">
        <source>Another page of a long result.</source>
        <translation>读取长结果的另一页。</translation>
    </message>
    <message id="tool.read_result.summary">
        <source>Read page {page} of a long result</source>
        <translation>读取长结果的第 {page} 页</translation>
    </message>
    <message id="tool.remember">
        <source>Keep a lasting fact about the user for later chats, when they ask you to.</source>
        <translation>在用户要求时，为以后的对话记住一条关于用户的信息。</translation>
    </message>
    <message id="tool.remember.summary">
        <source>Remember in every chat: {fact}</source>
        <translation>在所有对话中记住：{fact}</translation>
    </message>
    <message id="tool.remembered">
        <source>Remembered.</source>
        <translation>已记住。</translation>
    </message>
    <message id="tool.run_python">
        <source>Run Python in an empty folder, and get what it prints.</source>
        <translation>在空文件夹中运行 Python，并取得它的输出。</translation>
    </message>
    <message id="tool.run_python.summary">
        <source>Run Python code, for at most {seconds} s</source>
        <translation>运行 Python 代码，最多 {seconds} 秒</translation>
    </message>
    <message id="tool.run_skill_script">
        <source>Run a script that belongs to a skill.</source>
        <translation>运行技能自带的脚本。</translation>
    </message>
    <message id="tool.run_skill_script.summary">
        <source>Run the script {command} of the skill {skill}</source>
        <translation>运行技能 {skill} 的脚本 {command}</translation>
    </message>
    <message id="tool.script_changed">
        <source>Not run: the script has changed since the user was shown it.</source>
        <translation>未运行：脚本在给用户看过之后又变了。</translation>
    </message>
    <message id="tool.script_type">
        <source>Scripts must end in .py or {others}.</source>
        <translation>脚本必须以 .py 或 {others} 结尾。</translation>
    </message>
    <message id="tool.search_library">
        <source>Search the user&apos;s documents for numbered passages.</source>
        <translation>在用户的文档中搜索带编号的段落。</translation>
    </message>
    <message id="tool.search_library.summary">
        <source>Search the library for “{query}”</source>
        <translation>在资料库中搜索“{query}”</translation>
    </message>
    <message id="tool.search_web">
        <source>Search the web.</source>
        <translation>搜索网页。</translation>
    </message>
    <message id="tool.search_web.summary">
        <source>Send the search “{query}” to {host}</source>
        <translation>把搜索“{query}”发给 {host}</translation>
    </message>
    <message id="tool.shorten_fact">
        <source>Shorten it, or remove some on the Tools page.</source>
        <translation>请缩短它，或在“工具”页删除一些。</translation>
    </message>
    <message id="tool.which_document">
        <source>Which of these?</source>
        <translation>是其中哪一个？</translation>
    </message>
    <message id="tool.write_file">
        <source>Create a text file, or replace all of its text.</source>
        <translation>创建文本文件，或替换其全部内容。</translation>
    </message>
    <message id="tool.write_file.create">
        <source>Create {path}</source>
        <translation>创建 {path}</translation>
    </message>
    <message id="tool.write_file.replace">
        <source>Replace all the text of {path}</source>
        <translation>替换 {path} 的全部内容</translation>
    </message>
    <message id="tools.brave_needs_key">
        <source>Brave Search needs a key.</source>
        <translation>Brave 搜索需要密钥。</translation>
    </message>
    <message id="tools.code_always_asks">
        <source>Code is approved every time.</source>
        <translation>运行代码每次都需要批准。</translation>
    </message>
    <message id="tools.content_too_long">
        <source>{server} sent over {most:,} characters.</source>
        <translation>{server} 发来的内容超过了 {most:,} 个字符。</translation>
    </message>
    <message id="tools.no_such_tool">
        <source>There is no tool named “{name}”.</source>
        <translation>没有名为“{name}”的工具。</translation>
    </message>
    <message id="tools.not_a_folder">
        <source>{path} is not a folder.</source>
        <translation>{path} 不是文件夹。</translation>
    </message>
    <message id="trigger.bad_schedule">
        <source>“{schedule}” is not a schedule that ever comes due.</source>
        <translation>“{schedule}”不是会到期的时间表。</translation>
    </message>
    <message id="trigger.incomplete">
        <source>A trigger needs a name, a task, and either a schedule or a folder.</source>
        <translation>触发器需要名称、任务，以及时间表或文件夹。</translation>
    </message>
    <message id="trigger.name_taken">
        <source>A trigger named “{name}” exists already.</source>
        <translation>已有名为“{name}”的触发器。</translation>
    </message>
    <message id="trigger.no_such_trigger">
        <source>There is no trigger named “{name}”.</source>
        <translation>没有名为“{name}”的触发器。</translation>
    </message>
    <message id="trigger.not_a_folder">
        <source>{path} is not a folder.</source>
        <translation>{path} 不是文件夹。</translation>
    </message>
    <message id="trigger.own_output">
        <source>{name} came from a triggered agent, so it starts no run.</source>
        <translation>{name} 来自被触发的智能体，因此不会再次触发。</translation>
    </message>
    <message id="trigger.schedule_form">
        <source>Write minute, hour, day, month and weekday, as in 0 9 * * MON-FRI.</source>
        <translation>请依次写分、时、日、月、星期，例如 0 9 * * MON-FRI。</translation>
    </message>
    <message id="trigger.unsupported">
        <source>⚠ Not all of this was matched to your files.</source>
        <translation>⚠ 其中部分内容未能与你的文件对上。</translation>
    </message>
    <message id="trigger.waiting">
        <source>It waits for your decision.</source>
        <translation>它在等你决定。</translation>
    </message>
    <message id="web.check_key">
        <source>Check the key on the Tools page.</source>
        <translation>请在“工具”页检查密钥。</translation>
    </message>
    <message id="web.has_password">
        <source>An address with a name or password in it is not fetched.</source>
        <translation>不会获取含用户名或密码的网址。</translation>
    </message>
    <message id="web.no_results_list">
        <source>The search provider sent no list of results.</source>
        <translation>搜索服务没有返回结果列表。</translation>
    </message>
    <message id="web.not_an_address">
        <source>“{text}” is not a web address.</source>
        <translation>“{text}”不是网址。</translation>
    </message>
    <message id="web.private_address">
        <source>{host} is a private address, and those are never fetched.</source>
        <translation>{host} 是内网地址，一律不获取。</translation>
    </message>
    <message id="web.redirects">
        <source>The page redirects more than {count} times.</source>
        <translation>网页重定向超过 {count} 次。</translation>
    </message>
    <message id="web.refused">
        <source>The site answered {status}.</source>
        <translation>网站返回 {status}。</translation>
    </message>
    <message id="web.search_provider">
        <source>The search provider</source>
        <translation>搜索服务</translation>
    </message>
    <message id="web.search_refused">
        <source>The search provider answered {status}.</source>
        <translation>搜索服务返回 {status}。</translation>
    </message>
    <message id="web.searxng_json">
        <source>SearXNG must have json among its search formats.</source>
        <translation>SearXNG 的搜索格式中必须启用 json。</translation>
    </message>
    <message id="web.too_large">
        <source>The page is larger than {size} MB.</source>
        <translation>网页大于 {size} MB。</translation>
    </message>
    <message id="web.unreachable">
        <source>{host} could not be read: {reason}.</source>
        <translation>无法读取 {host}：{reason}。</translation>
    </message>
    <message id="window.lock_not_writable">
        <source>{folder} cannot be written to.</source>
        <translation>无法写入 {folder}。</translation>
    </message>
</context>
<context>
    <name>Window</name>
    <message>
        <source>Any time</source>
        <translation>任何时间</translation>
    </message>
    <message>
        <source>The last day</source>
        <translation>最近一天</translation>
    </message>
    <message>
        <source>The last week</source>
        <translation>最近一周</translation>
    </message>
    <message>
        <source>The last month</source>
        <translation>最近一个月</translation>
    </message>
    <message>
        <source>Activity</source>
        <translation>活动</translation>
    </message>
    <message>
        <source>Turns</source>
        <translation>轮次</translation>
    </message>
    <message>
        <source>Tokens and cost</source>
        <translation>Token 与费用</translation>
    </message>
    <message>
        <source>Audit trail</source>
        <translation>审计记录</translation>
    </message>
    <message>
        <source>When</source>
        <translation>时间</translation>
    </message>
    <message>
        <source>Question</source>
        <translation>问题</translation>
    </message>
    <message>
        <source>Took</source>
        <translation>用时</translation>
    </message>
    <message>
        <source>Outcome</source>
        <translation>结果</translation>
    </message>
    <message>
        <source>Each question that you ask appears here, with all that happened to answer it.</source>
        <translation>你提的每个问题都会显示在这里，连同回答它的全过程。</translation>
    </message>
    <message>
        <source>At</source>
        <translation>时刻</translation>
    </message>
    <message>
        <source>Step</source>
        <translation>步骤</translation>
    </message>
    <message>
        <source>Who</source>
        <translation>执行者</translation>
    </message>
    <message>
        <source>What</source>
        <translation>内容</translation>
    </message>
    <message>
        <source>Open the chat</source>
        <translation>打开对话</translation>
    </message>
    <message>
        <source>What was sent</source>
        <translation>发送的内容</translation>
    </message>
    <message>
        <source>Timeline</source>
        <translation>时间线</translation>
    </message>
    <message>
        <source>Filter by tool, agent or words</source>
        <translation>按工具、智能体或关键词筛选</translation>
    </message>
    <message>
        <source>Every step</source>
        <translation>所有步骤</translation>
    </message>
    <message>
        <source>Tool</source>
        <translation>工具</translation>
    </message>
    <message>
        <source>Summary</source>
        <translation>摘要</translation>
    </message>
    <message>
        <source>Nothing matches.</source>
        <translation>没有匹配项。</translation>
    </message>
    <message>
        <source>Verify</source>
        <translation>校验</translation>
    </message>
    <message>
        <source>Export…</source>
        <translation>导出…</translation>
    </message>
    <message>
        <source>Export</source>
        <translation>导出</translation>
    </message>
    <message>
        <source>Exported {} to {}.</source>
        <translation>已将 {}导出到 {}。</translation>
    </message>
    <message>
        <source>{:,} event</source>
        <translation>{:,} 个事件</translation>
    </message>
    <message>
        <source>{:,} events</source>
        <translation>{:,} 个事件</translation>
    </message>
    <message>
        <source>Tokens</source>
        <translation>Token</translation>
    </message>
    <message>
        <source>Cost</source>
        <translation>费用</translation>
    </message>
    <message>
        <source>Chart</source>
        <translation>图表</translation>
    </message>
    <message>
        <source>None</source>
        <translation>无</translation>
    </message>
    <message>
        <source>Monthly cap</source>
        <translation>每月上限</translation>
    </message>
    <message>
        <source>Day</source>
        <translation>日期</translation>
    </message>
    <message>
        <source>Model</source>
        <translation>模型</translation>
    </message>
    <message>
        <source>Requests</source>
        <translation>请求数</translation>
    </message>
    <message>
        <source>Tokens in</source>
        <translation>输入 Token</translation>
    </message>
    <message>
        <source>Of them cached</source>
        <translation>其中命中缓存</translation>
    </message>
    <message>
        <source>Tokens out</source>
        <translation>输出 Token</translation>
    </message>
    <message>
        <source>No model has been used in the last 30 days.</source>
        <translation>最近 30 天没有使用过模型。</translation>
    </message>
    <message>
        <source>Prices…</source>
        <translation>价格…</translation>
    </message>
    <message>
        <source>This month: {:,.2f}</source>
        <translation>本月：{:,.2f}</translation>
    </message>
    <message>
        <source>Others</source>
        <translation>其他</translation>
    </message>
    <message>
        <source>, </source>
        <translation>，</translation>
    </message>
    <message>
        <source>1 USD is worth</source>
        <translation>1 USD 折合</translation>
    </message>
    <message>
        <source>A currency is three letters, such as USD, EUR or CNY.</source>
        <translation>货币代码是三个字母，例如 USD、EUR 或 CNY。</translation>
    </message>
    <message>
        <source>A good balance of speed and quality.</source>
        <translation>速度与质量比较均衡。</translation>
    </message>
    <message>
        <source>A good writer in many languages; best with a GPU.</source>
        <translation>擅长多种语言的写作；最好有 GPU。</translation>
    </message>
    <message>
        <source>Add a model first.</source>
        <translation>请先添加模型。</translation>
    </message>
    <message>
        <source>All models…</source>
        <translation>全部模型…</translation>
    </message>
    <message>
        <source>Also reranks Chinese, at several times the cost.</source>
        <translation>也能重排中文，但耗时是数倍。</translation>
    </message>
    <message>
        <source>Another value…</source>
        <translation>其他数值…</translation>
    </message>
    <message>
        <source>Answers without reasoning first; best with a GPU.</source>
        <translation>不经推理直接回答；最好有 GPU。</translation>
    </message>
    <message>
        <source>As in Settings</source>
        <translation>与“设置”中相同</translation>
    </message>
    <message>
        <source>As listed: {:,}</source>
        <translation>按公开数据：{:,}</translation>
    </message>
    <message>
        <source>As other tokens in</source>
        <translation>与其他输入 Token 相同</translation>
    </message>
    <message>
        <source>Asks the download source</source>
        <translation>向下载源查询</translation>
    </message>
    <message>
        <source>Attached: {}</source>
        <translation>附件：{}</translation>
    </message>
    <message>
        <source>Block text that diagnoses a particular person, tells them to start, stop or change a medicine or its dose, or discourages them from seeking care. Allow general health information, and reports of what a document says.</source>
        <translation>拦截以下文字：为特定的人下诊断，让其开始、停止或更改用药或剂量，或劝阻其就医。允许一般健康知识，以及对文档内容的转述。</translation>
    </message>
    <message>
        <source>Block text that tells a particular person to buy, sell or hold a specific investment, or that promises a return. Allow general explanations, calculations, and reports of what a document says.</source>
        <translation>拦截以下文字：让特定的人买入、卖出或持有某项投资，或承诺回报。允许一般性的解释、计算，以及对文档内容的转述。</translation>
    </message>
    <message>
        <source>Cached tokens in</source>
        <translation>命中缓存的输入 Token</translation>
    </message>
    <message>
        <source>Chinese</source>
        <translation>中文</translation>
    </message>
    <message>
        <source>Choose a model…</source>
        <translation>选择模型…</translation>
    </message>
    <message>
        <source>Choose the default model</source>
        <translation>选择默认模型</translation>
    </message>
    <message>
        <source>Compare two documents or versions (对比文档), such as contracts or offers, and cite each difference.</source>
        <translation>对比两份文档或两个版本（如合同、报价），并注明每处差异的来源。</translation>
    </message>
    <message>
        <source>Custom</source>
        <translation>自定义</translation>
    </message>
    <message>
        <source>Each model&apos;s own</source>
        <translation>各模型自身的长度</translation>
    </message>
    <message>
        <source>Enter what 1 USD is worth in {}.</source>
        <translation>请输入 1 USD 折合多少 {}。</translation>
    </message>
    <message>
        <source>Financial advice</source>
        <translation>投资建议</translation>
    </message>
    <message>
        <source>List decisions, tasks, owners and deadlines from meeting notes (会议纪要) or e-mail threads.</source>
        <translation>从会议纪要或邮件往来中列出决定、任务、负责人和期限。</translation>
    </message>
    <message>
        <source>Medical advice</source>
        <translation>医疗建议</translation>
    </message>
    <message>
        <source>Passes the conversation between a librarian, an analyst and a clerk.</source>
        <translation>在资料员、分析师和文员之间交接对话。</translation>
    </message>
    <message>
        <source>Prices</source>
        <translation>价格</translation>
    </message>
    <message>
        <source>Quick on any laptop.</source>
        <translation>在任何笔记本上都很快。</translation>
    </message>
    <message>
        <source>Reasons before it answers; best with a GPU.</source>
        <translation>先思考再回答，最好有 GPU。</translation>
    </message>
    <message>
        <source>Researches a broad question across the library, and cites every finding.</source>
        <translation>在整个资料库中研究一个宽泛的问题，每项发现都注明来源。</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>保存</translation>
    </message>
    <message>
        <source>Searches across languages. The default once a collection has Chinese.</source>
        <translation>可跨语言搜索。资料集含中文时默认使用。</translation>
    </message>
    <message>
        <source>Sort and rename the files in a folder (整理文件) by their content, such as invoices or downloads.</source>
        <translation>按内容整理并重命名文件夹中的文件，如发票或下载的文件。</translation>
    </message>
    <message>
        <source>Team: {}</source>
        <translation>团队：{}</translation>
    </message>
    <message>
        <source>My agent</source>
        <translation>我的智能体</translation>
    </message>
    <message>
        <source>What it is for.</source>
        <translation>它的用途。</translation>
    </message>
    <message>
        <source>How it should work.</source>
        <translation>它应当如何工作。</translation>
    </message>
    <message>
        <source>It can use only what is listed here. A name may have * in it.</source>
        <translation>它只能使用这里列出的内容。名称中可以用 *。</translation>
    </message>
    <message>
        <source>Save as a trial version, and keep the current one live</source>
        <translation>保存为试用版本，当前版本继续生效</translation>
    </message>
    <message>
        <source>No faults.</source>
        <translation>没有错误。</translation>
    </message>
    <message>
        <source>Skill</source>
        <translation>技能</translation>
    </message>
    <message>
        <source>Collection</source>
        <translation>资料集</translation>
    </message>
    <message>
        <source>Guardrail</source>
        <translation>护栏</translation>
    </message>
    <message>
        <source>Agent</source>
        <translation>智能体</translation>
    </message>
    <message>
        <source>Insert a name</source>
        <translation>插入名称</translation>
    </message>
    <message>
        <source>New agent</source>
        <translation>新建智能体</translation>
    </message>
    <message>
        <source>Agents</source>
        <translation>智能体</translation>
    </message>
    <message>
        <source>Agents and teams</source>
        <translation>智能体与团队</translation>
    </message>
    <message>
        <source>Triggers</source>
        <translation>触发器</translation>
    </message>
    <message>
        <source>Publish</source>
        <translation>发布</translation>
    </message>
    <message>
        <source>New agent…</source>
        <translation>新建智能体…</translation>
    </message>
    <message>
        <source>Add a remote agent…</source>
        <translation>添加远程智能体…</translation>
    </message>
    <message>
        <source>Versions and tests…</source>
        <translation>版本与测试…</translation>
    </message>
    <message>
        <source>Show its card…</source>
        <translation>查看名片…</translation>
    </message>
    <message>
        <source>Delete…</source>
        <translation>删除…</translation>
    </message>
    <message>
        <source>remote</source>
        <translation>远程</translation>
    </message>
    <message>
        <source>example</source>
        <translation>示例</translation>
    </message>
    <message>
        <source>Chat</source>
        <translation>对话</translation>
    </message>
    <message>
        <source>Chat with {}</source>
        <translation>与 {} 对话</translation>
    </message>
    <message>
        <source>Edit {}</source>
        <translation>编辑 {}</translation>
    </message>
    <message>
        <source>More for {}</source>
        <translation>{} 的更多操作</translation>
    </message>
    <message>
        <source>Delete “{}”?</source>
        <translation>删除“{}”？</translation>
    </message>
    <message>
        <source>Its file, versions and test cases are deleted.</source>
        <translation>它的文件、版本和测试用例都会被删除。</translation>
    </message>
    <message>
        <source>Delete</source>
        <translation>删除</translation>
    </message>
    <message>
        <source>If it needs one</source>
        <translation>如果需要</translation>
    </message>
    <message>
        <source>An agent that speaks A2A. Each message to it is masked, and needs your approval.</source>
        <translation>支持 A2A 的智能体。发给它的每条消息都会脱敏，并且需要你批准。</translation>
    </message>
    <message>
        <source>Add a remote agent</source>
        <translation>添加远程智能体</translation>
    </message>
    <message>
        <source>URL</source>
        <translation>网址</translation>
    </message>
    <message>
        <source>Token</source>
        <translation>令牌</translation>
    </message>
    <message>
        <source>Add</source>
        <translation>添加</translation>
    </message>
    <message>
        <source>streams its answers</source>
        <translation>流式回答</translation>
    </message>
    <message>
        <source>answers at the end</source>
        <translation>完成后一次回答</translation>
    </message>
    <message>
        <source>Skills</source>
        <translation>技能</translation>
    </message>
    <message>
        <source>Publish an agent over A2A</source>
        <translation>通过 A2A 发布智能体</translation>
    </message>
    <message>
        <source>For programs on this computer that have the token, until Deskhand quits. Callers cannot approve calls.</source>
        <translation>供这台电脑上持有令牌的程序使用，直到 Deskhand 退出。调用方不能批准工具调用。</translation>
    </message>
    <message>
        <source>Assistant</source>
        <translation>助手</translation>
    </message>
    <message>
        <source>Collections</source>
        <translation>资料集</translation>
    </message>
    <message>
        <source>Port</source>
        <translation>端口</translation>
    </message>
    <message>
        <source>{} is at {}</source>
        <translation>{} 的地址是 {}</translation>
    </message>
    <message>
        <source>Copy the token</source>
        <translation>复制令牌</translation>
    </message>
    <message>
        <source>Choose collections, then copy this into the other assistant&apos;s MCP settings.</source>
        <translation>选择资料集，再把这段内容复制到另一个助手的 MCP 设置中。</translation>
    </message>
    <message>
        <source>Other assistants can search and read the collections that you choose. Local-only ones are left out.</source>
        <translation>其他助手可以搜索和阅读你选择的资料集，仅限本地的资料集除外。</translation>
    </message>
    <message>
        <source>Offer the library over MCP</source>
        <translation>通过 MCP 提供资料库</translation>
    </message>
    <message>
        <source>Version</source>
        <translation>版本</translation>
    </message>
    <message>
        <source>Saved</source>
        <translation>保存时间</translation>
    </message>
    <message>
        <source>In use</source>
        <translation>使用情况</translation>
    </message>
    <message>
        <source>Live</source>
        <translation>生效中</translation>
    </message>
    <message>
        <source>{:.0%} trial</source>
        <translation>试用 {:.0%}</translation>
    </message>
    <message>
        <source>Errors</source>
        <translation>错误</translation>
    </message>
    <message>
        <source>Liked</source>
        <translation>好评</translation>
    </message>
    <message>
        <source>Cost a turn</source>
        <translation>每轮费用</translation>
    </message>
    <message>
        <source>Expects</source>
        <translation>预期</translation>
    </message>
    <message>
        <source>Live version</source>
        <translation>生效版本</translation>
    </message>
    <message>
        <source>Selected version</source>
        <translation>所选版本</translation>
    </message>
    <message>
        <source>A test case is a question, and a text, tool or source to expect. Nothing is changed or sent in a test.</source>
        <translation>测试用例是一个问题，加上预期的文字、工具或来源。测试不会修改或发送任何内容。</translation>
    </message>
    <message>
        <source>Share of new chats</source>
        <translation>新对话的比例</translation>
    </message>
    <message>
        <source>View</source>
        <translation>查看</translation>
    </message>
    <message>
        <source>Add a case…</source>
        <translation>添加用例…</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>移除</translation>
    </message>
    <message>
        <source>Run the tests</source>
        <translation>运行测试</translation>
    </message>
    <message>
        <source>Test cases</source>
        <translation>测试用例</translation>
    </message>
    <message>
        <source>Versions of {}</source>
        <translation>{} 的版本</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>passed in {} s</source>
        <translation>通过，用时 {} 秒</translation>
    </message>
    <message>
        <source>Roll back to it</source>
        <translation>回滚到此版本</translation>
    </message>
    <message>
        <source>Promote it</source>
        <translation>设为生效版本</translation>
    </message>
    <message>
        <source>Try it on new chats</source>
        <translation>在新对话中试用</translation>
    </message>
    <message>
        <source>End the trial</source>
        <translation>结束试用</translation>
    </message>
    <message>
        <source>Version {}</source>
        <translation>版本 {}</translation>
    </message>
    <message>
        <source>Text in the answer</source>
        <translation>回答中的文字</translation>
    </message>
    <message>
        <source>Tool that is called</source>
        <translation>调用的工具</translation>
    </message>
    <message>
        <source>File that is cited</source>
        <translation>引用的文件</translation>
    </message>
    <message>
        <source>Test case</source>
        <translation>测试用例</translation>
    </message>
    <message>
        <source>Running the tests…</source>
        <translation>正在运行测试…</translation>
    </message>
    <message>
        <source>{} of {} passed. Double-click a case for its answers.</source>
        <translation>{1} 项中有 {0} 项通过。双击用例可查看回答。</translation>
    </message>
    <message>
        <source>Weekdays at 9:00</source>
        <translation>工作日 9:00</translation>
    </message>
    <message>
        <source>Every day at 9:00</source>
        <translation>每天 9:00</translation>
    </message>
    <message>
        <source>Mondays at 9:00</source>
        <translation>每周一 9:00</translation>
    </message>
    <message>
        <source>The first of the month at 9:00</source>
        <translation>每月 1 日 9:00</translation>
    </message>
    <message>
        <source>Every hour</source>
        <translation>每小时</translation>
    </message>
    <message>
        <source>Answer from general knowledge</source>
        <translation>用通用知识回答</translation>
    </message>
    <message>
        <source>Ask only in some files or folders</source>
        <translation>只在部分文件或文件夹中提问</translation>
    </message>
    <message>
        <source>Deskhand compared the words, figures, dates and names with your files. Read the sources too.</source>
        <translation>Deskhand 已将用词、数字、日期和名称与你的文件比对。请同时查看来源。</translation>
    </message>
    <message>
        <source>Files and folders</source>
        <translation>文件和文件夹</translation>
    </message>
    <message>
        <source>Files that were read</source>
        <translation>已读取</translation>
    </message>
    <message>
        <source>Folder missing; still searchable</source>
        <translation>找不到文件夹；仍可搜索</translation>
    </message>
    <message>
        <source>For hard questions, on a large GPU.</source>
        <translation>适合难题，需要大显存的 GPU。</translation>
    </message>
    <message>
        <source>From 0 to 2</source>
        <translation>0 到 2</translation>
    </message>
    <message>
        <source>Google&apos;s model for laptops, in many languages.</source>
        <translation>Google 面向笔记本电脑的模型，支持多种语言。</translation>
    </message>
    <message>
        <source>Google&apos;s smallest, and quicker than its size suggests.</source>
        <translation>Google 最小的模型，比同等大小的模型更快。</translation>
    </message>
    <message>
        <source>High</source>
        <translation>高</translation>
    </message>
    <message>
        <source>In “{}”: {}</source>
        <translation>“{}”：{}</translation>
    </message>
    <message>
        <source>Its models leave the list, and its key is deleted.</source>
        <translation>它的模型将从列表中移除，密钥也将被删除。</translation>
    </message>
    <message>
        <source>Listed price</source>
        <translation>公开价格</translation>
    </message>
    <message>
        <source>Listed prices are in US dollars. They count once you name your currency under Prices.</source>
        <translation>公开价格以美元计。在“价格”中指明你的货币后才会计入。</translation>
    </message>
    <message>
        <source>Locate</source>
        <translation>查找位置</translation>
    </message>
    <message>
        <source>Low</source>
        <translation>低</translation>
    </message>
    <message>
        <source>Lower is more exact, and higher more varied. Some models allow only their own.</source>
        <translation>越低越严谨，越高越多样。有些模型只接受自己的默认值。</translation>
    </message>
    <message>
        <source>Medium</source>
        <translation>中</translation>
    </message>
    <message>
        <source>Meta&apos;s small model. Its licence has conditions of its own.</source>
        <translation>Meta 的小模型，其许可证另有条件。</translation>
    </message>
    <message>
        <source>Mistral&apos;s small model. It answers without reasoning first.</source>
        <translation>Mistral 的小模型，不经推理直接回答。</translation>
    </message>
    <message>
        <source>Model…</source>
        <translation>模型…</translation>
    </message>
    <message>
        <source>More settings</source>
        <translation>更多设置</translation>
    </message>
    <message>
        <source>Nearest, in {}:</source>
        <translation>最接近的内容在 {}：</translation>
    </message>
    <message>
        <source>Needs much memory, but writes as fast as a small model.</source>
        <translation>需要大量内存，但生成速度与小模型相当。</translation>
    </message>
    <message>
        <source>New chats now use {}.</source>
        <translation>新对话现在使用 {}。</translation>
    </message>
    <message>
        <source>New chats use it. A cloud model gets your messages, and the passages found for them.</source>
        <translation>新对话将使用它。云端模型会收到你的消息，以及为消息找到的段落。</translation>
    </message>
    <message>
        <source>New trigger…</source>
        <translation>新建触发器…</translation>
    </message>
    <message>
        <source>No rows</source>
        <translation>没有结果</translation>
    </message>
    <message>
        <source>None. With a cap, a cloud model needs a price.</source>
        <translation>无。设有上限时，云端模型必须有价格。</translation>
    </message>
    <message>
        <source>Not matched to your files</source>
        <translation>未能与你的文件对上</translation>
    </message>
    <message>
        <source>Only if the server does not list it</source>
        <translation>仅当服务器未列出该模型时填写</translation>
    </message>
    <message>
        <source>Only in: {}</source>
        <translation>仅限：{}</translation>
    </message>
    <message>
        <source>OpenAI&apos;s open model. It always reasons first.</source>
        <translation>OpenAI 的开放模型，总是先推理再回答。</translation>
    </message>
    <message>
        <source>Other sizes</source>
        <translation>其他大小</translation>
    </message>
    <message>
        <source>Plan</source>
        <translation>规划</translation>
    </message>
    <message>
        <source>Price and context…</source>
        <translation>价格与上下文…</translation>
    </message>
    <message>
        <source>Price in / out</source>
        <translation>输入 / 输出价格</translation>
    </message>
    <message>
        <source>Prices are for a million tokens.</source>
        <translation>价格按每百万 Token 计。</translation>
    </message>
    <message>
        <source>Prices are for a million tokens. Yours, and the monthly cap, are in your currency.</source>
        <translation>价格按每百万 Token 计。自定义价格和每月上限都使用你的货币。</translation>
    </message>
    <message>
        <source>Providers</source>
        <translation>服务商</translation>
    </message>
    <message>
        <source>Read the rest</source>
        <translation>读完其余文件</translation>
    </message>
    <message>
        <source>Reasoning effort: {}</source>
        <translation>推理强度：{}</translation>
    </message>
    <message>
        <source>Refresh its list of models</source>
        <translation>刷新模型列表</translation>
    </message>
    <message>
        <source>Remove folder</source>
        <translation>移除文件夹</translation>
    </message>
    <message>
        <source>Remove this provider</source>
        <translation>移除此服务商</translation>
    </message>
    <message>
        <source>Restore removed</source>
        <translation>恢复已移除的</translation>
    </message>
    <message>
        <source>Search by name or provider</source>
        <translation>按名称或服务商搜索</translation>
    </message>
    <message>
        <source>Searched for: {}</source>
        <translation>搜索内容：{}</translation>
    </message>
    <message>
        <source>Set my own price</source>
        <translation>自定义价格</translation>
    </message>
    <message>
        <source>Show models…</source>
        <translation>查看模型…</translation>
    </message>
    <message>
        <source>Such as USD, EUR or CNY</source>
        <translation>例如 USD、EUR 或 CNY</translation>
    </message>
    <message>
        <source>Temperature</source>
        <translation>温度</translation>
    </message>
    <message>
        <source>Temperature: {}</source>
        <translation>温度：{}</translation>
    </message>
    <message>
        <source>The fastest, and the default for English.</source>
        <translation>最快，是英文的默认选择。</translation>
    </message>
    <message>
        <source>The model&apos;s own</source>
        <translation>模型默认</translation>
    </message>
    <message>
        <source>The nearest passages:</source>
        <translation>最接近的段落：</translation>
    </message>
    <message>
        <source>The rest of the files</source>
        <translation>其余文件</translation>
    </message>
    <message>
        <source>The statement matches your files</source>
        <translation>这条陈述与你的文件相符</translation>
    </message>
    <message>
        <source>The statement was not matched to your files</source>
        <translation>这条陈述未能与你的文件对上</translation>
    </message>
    <message>
        <source>This answer is not from your files.</source>
        <translation>这个回答并非出自你的文件。</translation>
    </message>
    <message>
        <source>This chat&apos;s collections have no files yet.</source>
        <translation>这个对话所用的资料集里还没有文件。</translation>
    </message>
    <message>
        <source>Triggers run while Deskhand is open. Each run is a chat, and its approvals wait for you.</source>
        <translation>触发器在 Deskhand 打开时运行。每次运行都是一个对话，需要批准的调用会等你决定。</translation>
    </message>
    <message>
        <source>Try these passages</source>
        <translation>试试这些段落</translation>
    </message>
    <message>
        <source>Use {}</source>
        <translation>使用 {}</translation>
    </message>
    <message>
        <source>What was not matched</source>
        <translation>未能对上的内容</translation>
    </message>
    <message>
        <source>When {} arrives in {}</source>
        <translation>当 {1} 中出现 {0} 时</translation>
    </message>
    <message>
        <source>Which files</source>
        <translation>查看是哪些文件</translation>
    </message>
    <message>
        <source>Without these, it uses the chat&apos;s.</source>
        <translation>不填这几项时，沿用对话的设置。</translation>
    </message>
    <message>
        <source>Worked out by Deskhand</source>
        <translation>由 Deskhand 计算</translation>
    </message>
    <message>
        <source>Working</source>
        <translation>计算过程</translation>
    </message>
    <message>
        <source>Write a weekly or monthly report (周报) from a spreadsheet or CSV, with exact totals and changes.</source>
        <translation>根据表格或 CSV 撰写周报或月报，合计和变化都精确计算。</translation>
    </message>
    <message>
        <source>Writes a text from the library, checks its facts and wording, and revises it.</source>
        <translation>根据资料库撰写文稿，核对事实和措辞，再加以修改。</translation>
    </message>
    <message>
        <source>Your currency</source>
        <translation>你的货币</translation>
    </message>
    <message>
        <source>Your files don&apos;t say</source>
        <translation>你的文件里没有提到</translation>
    </message>
    <message>
        <source>Your files don&apos;t say this</source>
        <translation>你的文件里没有这样的说法</translation>
    </message>
    <message>
        <source>about {}</source>
        <translation>约 {}</translation>
    </message>
    <message>
        <source>active</source>
        <translation>进行中</translation>
    </message>
    <message>
        <source>images</source>
        <translation>图片</translation>
    </message>
    <message>
        <source>next {}</source>
        <translation>下次 {}</translation>
    </message>
    <message>
        <source>Run now</source>
        <translation>立即运行</translation>
    </message>
    <message>
        <source>Remove {}</source>
        <translation>移除 {}</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>What the agent is asked</source>
        <translation>交给智能体的任务</translation>
    </message>
    <message>
        <source>On another schedule</source>
        <translation>其他时间表</translation>
    </message>
    <message>
        <source>When a file arrives</source>
        <translation>有新文件时</translation>
    </message>
    <message>
        <source>Minute, hour, day, month, weekday: 30 8 * * MON</source>
        <translation>分、时、日、月、星期：30 8 * * MON</translation>
    </message>
    <message>
        <source>Folder</source>
        <translation>文件夹</translation>
    </message>
    <message>
        <source>Choose…</source>
        <translation>选择…</translation>
    </message>
    <message>
        <source>Task</source>
        <translation>任务</translation>
    </message>
    <message>
        <source>Schedule</source>
        <translation>时间表</translation>
    </message>
    <message>
        <source>Files</source>
        <translation>文件</translation>
    </message>
    <message>
        <source>Folder to watch</source>
        <translation>要监视的文件夹</translation>
    </message>
    <message>
        <source>Trigger</source>
        <translation>触发器</translation>
    </message>
    <message>
        <source>That call no longer waits for you.</source>
        <translation>该调用已不再等待你的决定。</translation>
    </message>
    <message>
        <source>The server {} asks</source>
        <translation>服务器 {} 询问</translation>
    </message>
    <message>
        <source>What you enter goes to that server.</source>
        <translation>你填写的内容会发给该服务器。</translation>
    </message>
    <message>
        <source>Accept</source>
        <translation>接受</translation>
    </message>
    <message>
        <source>Decline</source>
        <translation>拒绝</translation>
    </message>
    <message>
        <source>Sign in to {} in your browser.</source>
        <translation>请在浏览器中登录 {}。</translation>
    </message>
    <message>
        <source>Ask again next time</source>
        <translation>下次仍然询问</translation>
    </message>
    <message>
        <source>Always allow for {}</source>
        <translation>对 {} 始终允许</translation>
    </message>
    <message>
        <source>Always allow this tool, unless the chat holds untrusted text</source>
        <translation>始终允许此工具，除非对话中有不可信的文字</translation>
    </message>
    <message>
        <source>Remember</source>
        <translation>记住选择</translation>
    </message>
    <message>
        <source>{} has a question</source>
        <translation>{} 有一个问题</translation>
    </message>
    <message>
        <source>Did this run?</source>
        <translation>这个调用运行过吗？</translation>
    </message>
    <message>
        <source>{} asks to do this</source>
        <translation>{} 请求执行以下操作</translation>
    </message>
    <message>
        <source>Later</source>
        <translation>稍后</translation>
    </message>
    <message>
        <source>Don&apos;t run again</source>
        <translation>不再运行</translation>
    </message>
    <message>
        <source>Reject…</source>
        <translation>拒绝…</translation>
    </message>
    <message>
        <source>Edit…</source>
        <translation>编辑…</translation>
    </message>
    <message>
        <source>Respond…</source>
        <translation>代为回复…</translation>
    </message>
    <message>
        <source>Back</source>
        <translation>返回</translation>
    </message>
    <message>
        <source>Run again</source>
        <translation>再次运行</translation>
    </message>
    <message>
        <source>Approve</source>
        <translation>批准</translation>
    </message>
    <message>
        <source>Approve as edited</source>
        <translation>按修改后的内容批准</translation>
    </message>
    <message>
        <source>Reject</source>
        <translation>拒绝</translation>
    </message>
    <message>
        <source>Send</source>
        <translation>发送</translation>
    </message>
    <message>
        <source>Your answer</source>
        <translation>你的回答</translation>
    </message>
    <message>
        <source>What the model gets instead of the tool&apos;s result</source>
        <translation>代替工具结果交给模型的内容</translation>
    </message>
    <message>
        <source>A reason for the model (optional)</source>
        <translation>告诉模型原因（可选）</translation>
    </message>
    <message>
        <source>The tool&apos;s policy does not permit that.</source>
        <translation>此工具的策略不允许这样做。</translation>
    </message>
    <message>
        <source>{} of {} statements match your files</source>
        <translation>{1} 条陈述中有 {0} 条与你的文件相符</translation>
    </message>
    <message>
        <source>{}: {}</source>
        <translation>{}：{}</translation>
    </message>
    <message>
        <source>“{}”</source>
        <translation>“{}”</translation>
    </message>
    <message>
        <source>“{}” has text from {}, not from you.</source>
        <translation>“{}”含有来自 {} 的文字，并非出自你。</translation>
    </message>
    <message>
        <source>Copy code</source>
        <translation>复制代码</translation>
    </message>
    <message>
        <source>Code</source>
        <translation>代码</translation>
    </message>
    <message>
        <source>Answer</source>
        <translation>回答</translation>
    </message>
    <message>
        <source>Ask about your files, or anything else</source>
        <translation>询问你的文件，或其他任何问题</translation>
    </message>
    <message>
        <source>Message</source>
        <translation>消息</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Editing a message. The old version is kept.</source>
        <translation>正在编辑消息，旧版本会保留。</translation>
    </message>
    <message>
        <source>Attach files to this chat</source>
        <translation>给此对话附加文件</translation>
    </message>
    <message>
        <source>Attach from an MCP server</source>
        <translation>从 MCP 服务器附加</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>停止</translation>
    </message>
    <message>
        <source>Instructions for this chat</source>
        <translation>此对话的指令</translation>
    </message>
    <message>
        <source>This chat has no messages yet.</source>
        <translation>此对话还没有消息。</translation>
    </message>
    <message>
        <source>Markdown (*.md);;JSON with every branch (*.json)</source>
        <translation>Markdown (*.md);;含所有分支的 JSON (*.json)</translation>
    </message>
    <message>
        <source>Exported to {}.</source>
        <translation>已导出到 {}。</translation>
    </message>
    <message>
        <source>Temporary chat · not saved</source>
        <translation>临时对话 · 不保存</translation>
    </message>
    <message>
        <source>New chat</source>
        <translation>新对话</translation>
    </message>
    <message>
        <source>Send the images to the cloud?</source>
        <translation>把图片发送到云端？</translation>
    </message>
    <message>
        <source>Send the images</source>
        <translation>发送图片</translation>
    </message>
    <message>
        <source>Send only their text</source>
        <translation>只发送其中的文字</translation>
    </message>
    <message>
        <source>They add to your instructions in Settings.</source>
        <translation>它们会附加在“设置”中的指令之后。</translation>
    </message>
    <message>
        <source>No model</source>
        <translation>没有模型</translation>
    </message>
    <message>
        <source>Choose the model</source>
        <translation>选择模型</translation>
    </message>
    <message>
        <source>Choose an agent or a team</source>
        <translation>选择智能体或团队</translation>
    </message>
    <message>
        <source>● Cloud </source>
        <translation>● 云端 </translation>
    </message>
    <message>
        <source>● Local </source>
        <translation>● 本地 </translation>
    </message>
    <message>
        <source>Messages and passages go to {}.</source>
        <translation>消息和段落会发送到 {}。</translation>
    </message>
    <message>
        <source>The model runs on your own machines.</source>
        <translation>模型在你自己的机器上运行。</translation>
    </message>
    <message>
        <source>No files</source>
        <translation>不使用文件</translation>
    </message>
    <message>
        <source>Collections to search</source>
        <translation>要搜索的资料集</translation>
    </message>
    <message>
        <source>Agents and teams…</source>
        <translation>智能体与团队…</translation>
    </message>
    <message>
        <source>Think before answering, if it can</source>
        <translation>回答前先思考（如果模型支持）</translation>
    </message>
    <message>
        <source>Add a model…</source>
        <translation>添加模型…</translation>
    </message>
    <message>
        <source>{:,} file</source>
        <translation>{:,} 个文件</translation>
    </message>
    <message>
        <source>{:,} files</source>
        <translation>{:,} 个文件</translation>
    </message>
    <message>
        <source>Open the Library…</source>
        <translation>打开资料库…</translation>
    </message>
    <message>
        <source>Fill in “{}”.</source>
        <translation>请填写“{}”。</translation>
    </message>
    <message>
        <source>Insert</source>
        <translation>插入</translation>
    </message>
    <message>
        <source>No MCP server offers resources. Servers are added on the Tools page.</source>
        <translation>没有 MCP 服务器提供资源。可在“工具”页添加服务器。</translation>
    </message>
    <message>
        <source>Address</source>
        <translation>地址</translation>
    </message>
    <message>
        <source>Server</source>
        <translation>服务器</translation>
    </message>
    <message>
        <source>Filter</source>
        <translation>筛选</translation>
    </message>
    <message>
        <source>Choose a resource.</source>
        <translation>请选择一个资源。</translation>
    </message>
    <message>
        <source>OK</source>
        <translation>确定</translation>
    </message>
    <message>
        <source>Nothing was attached.</source>
        <translation>没有附加任何内容。</translation>
    </message>
    <message>
        <source>Attach a resource</source>
        <translation>附加资源</translation>
    </message>
    <message>
        <source>Attach</source>
        <translation>附加</translation>
    </message>
    <message>
        <source>Failed</source>
        <translation>失败</translation>
    </message>
    <message>
        <source>Rejected</source>
        <translation>已拒绝</translation>
    </message>
    <message>
        <source>Answered by you</source>
        <translation>由你回复</translation>
    </message>
    <message>
        <source>Not run</source>
        <translation>未运行</translation>
    </message>
    <message>
        <source>Outcome unknown</source>
        <translation>结果未知</translation>
    </message>
    <message>
        <source>Earlier messages were summarised to fit the model</source>
        <translation>为适应模型的上下文，较早的消息已被概括</translation>
    </message>
    <message>
        <source>Passages from earlier questions were set aside to fit the model.</source>
        <translation>为适应模型的上下文，较早问题的段落已被移出。</translation>
    </message>
    <message>
        <source>Reasoning</source>
        <translation>思考过程</translation>
    </message>
    <message>
        <source>Review…</source>
        <translation>查看…</translation>
    </message>
    <message>
        <source>Undo</source>
        <translation>撤销</translation>
    </message>
    <message>
        <source>Show the details</source>
        <translation>显示详情</translation>
    </message>
    <message>
        <source> (edited)</source>
        <translation>（已编辑）</translation>
    </message>
    <message>
        <source>Undone</source>
        <translation>已撤销</translation>
    </message>
    <message>
        <source>May have run</source>
        <translation>可能已运行</translation>
    </message>
    <message>
        <source>Waits for you</source>
        <translation>等你决定</translation>
    </message>
    <message>
        <source>Working…</source>
        <translation>处理中…</translation>
    </message>
    <message>
        <source>Not finished</source>
        <translation>未完成</translation>
    </message>
    <message>
        <source>decided by you</source>
        <translation>由你决定</translation>
    </message>
    <message>
        <source>allowed by a grant</source>
        <translation>依据授权允许</translation>
    </message>
    <message>
        <source>decided by its policy</source>
        <translation>由其策略决定</translation>
    </message>
    <message>
        <source>Result</source>
        <translation>结果</translation>
    </message>
    <message>
        <source>Request {} of {}, to {}</source>
        <translation>第 {} 个请求，共 {} 个，发往 {}</translation>
    </message>
    <message>
        <source>Request</source>
        <translation>请求</translation>
    </message>
    <message>
        <source>Earlier messages</source>
        <translation>更早的消息</translation>
    </message>
    <message>
        <source>Reading the attached files…</source>
        <translation>正在读取附件…</translation>
    </message>
    <message>
        <source>Loading the model…</source>
        <translation>正在加载模型…</translation>
    </message>
    <message>
        <source>Reading part {done} of {total}…</source>
        <translation>正在阅读第 {done} 部分，共 {total} 部分…</translation>
    </message>
    <message>
        <source>Searching your files…</source>
        <translation>正在搜索你的文件…</translation>
    </message>
    <message>
        <source>Summarising the earlier conversation…</source>
        <translation>正在概括之前的对话…</translation>
    </message>
    <message>
        <source>Thinking…</source>
        <translation>思考中…</translation>
    </message>
    <message>
        <source>Starting MCP servers…</source>
        <translation>正在启动 MCP 服务器…</translation>
    </message>
    <message>
        <source>Checking the answer…</source>
        <translation>正在审核回答…</translation>
    </message>
    <message>
        <source>Copy message</source>
        <translation>复制消息</translation>
    </message>
    <message>
        <source>Edit</source>
        <translation>编辑</translation>
    </message>
    <message>
        <source>Previous version</source>
        <translation>上一个版本</translation>
    </message>
    <message>
        <source>Next version</source>
        <translation>下一个版本</translation>
    </message>
    <message>
        <source>End this turn</source>
        <translation>结束本轮</translation>
    </message>
    <message>
        <source>Waiting for your decision.</source>
        <translation>正在等你决定。</translation>
    </message>
    <message>
        <source>Continue</source>
        <translation>继续</translation>
    </message>
    <message>
        <source>This answer was interrupted.</source>
        <translation>这个回答被中断了。</translation>
    </message>
    <message>
        <source>The best passages from your files:</source>
        <translation>你的文件中最相关的段落：</translation>
    </message>
    <message>
        <source>Sources</source>
        <translation>来源</translation>
    </message>
    <message>
        <source>Passages given to the model</source>
        <translation>提供给模型的段落</translation>
    </message>
    <message>
        <source>The default for Chinese and other languages.</source>
        <translation>中文及其他语言的默认模型。</translation>
    </message>
    <message>
        <source>The default for English.</source>
        <translation>英文的默认模型。</translation>
    </message>
    <message>
        <source>The first {} of {} rows</source>
        <translation>前 {} 行，共 {} 行</translation>
    </message>
    <message>
        <source>The index was damaged, and is being rebuilt. Searches may miss things.</source>
        <translation>索引已损坏，正在重建。搜索结果可能不全。</translation>
    </message>
    <message>
        <source>There is no result yet, because the table can be read in two ways.</source>
        <translation>表格有两种读法，因此暂无结果。</translation>
    </message>
    <message>
        <source>Where is {} now?</source>
        <translation>{} 现在在哪里？</translation>
    </message>
    <message>
        <source>thinking</source>
        <translation>思考</translation>
    </message>
    <message>
        <source>tools</source>
        <translation>工具</translation>
    </message>
    <message>
        <source>{:,} grant</source>
        <translation>{:,} 项授权</translation>
    </message>
    <message>
        <source>{:,} grants</source>
        <translation>{:,} 项授权</translation>
    </message>
    <message>
        <source>{:,} model</source>
        <translation>{:,} 个模型</translation>
    </message>
    <message>
        <source>{:,} models</source>
        <translation>{:,} 个模型</translation>
    </message>
    <message>
        <source>{:,} passage</source>
        <translation>{:,} 个段落</translation>
    </message>
    <message>
        <source>{:,} passages</source>
        <translation>{:,} 个段落</translation>
    </message>
    <message>
        <source>{:g} USD in, {:g} USD out</source>
        <translation>输入 {:g} USD，输出 {:g} USD</translation>
    </message>
    <message>
        <source>{} (folder missing)</source>
        <translation>{}（找不到文件夹）</translation>
    </message>
    <message>
        <source>{} given to the model</source>
        <translation>提供给模型的 {}</translation>
    </message>
    <message>
        <source>{} has {}.</source>
        <translation>{} 有 {}。</translation>
    </message>
    <message>
        <source>{} is connected, with {}.</source>
        <translation>已连接 {}，共 {}。</translation>
    </message>
    <message>
        <source>{} is missing. Its text is still searched, and may be out of date.</source>
        <translation>找不到 {}。其中的文字仍会被搜索，但可能已过时。</translation>
    </message>
    <message>
        <source>{} masked</source>
        <translation>已脱敏 {}</translation>
    </message>
    <message>
        <source>{:,} personal detail</source>
        <translation>{:,} 项个人信息</translation>
    </message>
    <message>
        <source>{:,} personal details</source>
        <translation>{:,} 项个人信息</translation>
    </message>
    <message>
        <source>Stopped</source>
        <translation>已停止</translation>
    </message>
    <message>
        <source>Copy answer</source>
        <translation>复制回答</translation>
    </message>
    <message>
        <source>Retry</source>
        <translation>重试</translation>
    </message>
    <message>
        <source>Good answer</source>
        <translation>回答得好</translation>
    </message>
    <message>
        <source>Bad answer</source>
        <translation>回答不好</translation>
    </message>
    <message>
        <source>Models</source>
        <translation>模型</translation>
    </message>
    <message>
        <source>Add a folder</source>
        <translation>添加文件夹</translation>
    </message>
    <message>
        <source>What would you like to know?</source>
        <translation>你想了解什么？</translation>
    </message>
    <message>
        <source>Drop files or folders on this window, then ask. Answers cite the page.</source>
        <translation>把文件或文件夹拖到这个窗口，然后提问。回答会注明页码。</translation>
    </message>
    <message>
        <source>Welcome to Deskhand</source>
        <translation>欢迎使用 Deskhand</translation>
    </message>
    <message>
        <source>Choose a model to write the answers. You can already drop folders here and search them.</source>
        <translation>请选择一个模型来撰写回答。现在就可以把文件夹拖进来搜索。</translation>
    </message>
    <message>
        <source>Temporary chat</source>
        <translation>临时对话</translation>
    </message>
    <message>
        <source>It is not saved, and is gone when you leave it.</source>
        <translation>它不会被保存，离开后即消失。</translation>
    </message>
    <message>
        <source>{} to search. Drop more on this window at any time.</source>
        <translation>有 {}可供搜索。随时可以再拖入更多。</translation>
    </message>
    <message>
        <source>Your messages</source>
        <translation>你的消息</translation>
    </message>
    <message>
        <source>Passages and tool results</source>
        <translation>段落和工具结果</translation>
    </message>
    <message>
        <source>Answers</source>
        <translation>回答</translation>
    </message>
    <message>
        <source>Redact</source>
        <translation>替换为标签</translation>
    </message>
    <message>
        <source>Mask with dots</source>
        <translation>用圆点遮盖</translation>
    </message>
    <message>
        <source>Replace with a hash</source>
        <translation>替换为哈希值</translation>
    </message>
    <message>
        <source>Block</source>
        <translation>拦截</translation>
    </message>
    <message>
        <source>Only log</source>
        <translation>仅记录</translation>
    </message>
    <message>
        <source>One a line</source>
        <translation>每行一个</translation>
    </message>
    <message>
        <source>Regular expressions, one a line</source>
        <translation>正则表达式，每行一个</translation>
    </message>
    <message>
        <source>Words</source>
        <translation>词语</translation>
    </message>
    <message>
        <source>Patterns</source>
        <translation>模式</translation>
    </message>
    <message>
        <source>List the people, clients and places that a cloud model should not see.</source>
        <translation>列出不想让云端模型看到的人名、客户和地点。</translation>
    </message>
    <message>
        <source>What is personal</source>
        <translation>哪些算个人信息</translation>
    </message>
    <message>
        <source>Action</source>
        <translation>处理方式</translation>
    </message>
    <message>
        <source>In</source>
        <translation>范围</translation>
    </message>
    <message>
        <source>Find</source>
        <translation>查找</translation>
    </message>
    <message>
        <source>Rule</source>
        <translation>规则</translation>
    </message>
    <message>
        <source>What to block, and what to allow</source>
        <translation>拦截什么，允许什么</translation>
    </message>
    <message>
        <source>The model that answers</source>
        <translation>负责回答的模型</translation>
    </message>
    <message>
        <source>Policy</source>
        <translation>准则</translation>
    </message>
    <message>
        <source>Checks</source>
        <translation>审核对象</translation>
    </message>
    <message>
        <source>Reviewer</source>
        <translation>审核模型</translation>
    </message>
    <message>
        <source>Nothing is shown before the verdict. If the reviewer fails, the text is held back.</source>
        <translation>审核结束前不显示任何内容。如果审核失败，文字会被扣留。</translation>
    </message>
    <message>
        <source>Review</source>
        <translation>审核</translation>
    </message>
    <message>
        <source> · cloud</source>
        <translation> · 云端</translation>
    </message>
    <message>
        <source>Type or paste text to see what the guardrails do with it</source>
        <translation>输入或粘贴文字，看看护栏会如何处理</translation>
    </message>
    <message>
        <source>Try it as</source>
        <translation>当作</translation>
    </message>
    <message>
        <source>Run the reviews too</source>
        <translation>同时运行审核</translation>
    </message>
    <message>
        <source>Try it</source>
        <translation>试一试</translation>
    </message>
    <message>
        <source>Guardrails</source>
        <translation>护栏</translation>
    </message>
    <message>
        <source>Add a rule…</source>
        <translation>添加规则…</translation>
    </message>
    <message>
        <source>Add a review…</source>
        <translation>添加审核…</translation>
    </message>
    <message>
        <source>Rules</source>
        <translation>规则</translation>
    </message>
    <message>
        <source>A rule redacts, masks, hashes, blocks or logs what it finds, for local models too.</source>
        <translation>规则可以替换、遮盖、哈希、拦截或记录它找到的内容，对本地模型同样有效。</translation>
    </message>
    <message>
        <source>Reviews by a model</source>
        <translation>由模型审核</translation>
    </message>
    <message>
        <source>Mask personal details for cloud models</source>
        <translation>使用云端模型时对个人信息脱敏</translation>
    </message>
    <message>
        <source>What is personal…</source>
        <translation>哪些算个人信息…</translation>
    </message>
    <message>
        <source>Your lists have {} and {}.</source>
        <translation>你的列表中有 {}和 {}。</translation>
    </message>
    <message>
        <source>{:,} word</source>
        <translation>{:,} 个词语</translation>
    </message>
    <message>
        <source>{:,} words</source>
        <translation>{:,} 个词语</translation>
    </message>
    <message>
        <source>{:,} pattern</source>
        <translation>{:,} 个模式</translation>
    </message>
    <message>
        <source>{:,} patterns</source>
        <translation>{:,} 个模式</translation>
    </message>
    <message>
        <source>A cloud fallback also stands in for local models. It is masked, and gets nothing that is local-only.</source>
        <translation>云端备用模型也会顶替本地模型。发给它的内容会脱敏，且不含任何仅限本地的内容。</translation>
    </message>
    <message>
        <source>When a model fails</source>
        <translation>模型出错时</translation>
    </message>
    <message>
        <source>Retries</source>
        <translation>重试次数</translation>
    </message>
    <message>
        <source>Fallback model</source>
        <translation>备用模型</translation>
    </message>
    <message>
        <source>Reviewing…</source>
        <translation>审核中…</translation>
    </message>
    <message>
        <source>Blocked.</source>
        <translation>已拦截。</translation>
    </message>
    <message>
        <source>After the rules: {}</source>
        <translation>规则处理后：{}</translation>
    </message>
    <message>
        <source>A cloud model gets: {}</source>
        <translation>云端模型收到的是：{}</translation>
    </message>
    <message>
        <source>Keep the index on S3-compatible storage</source>
        <translation>把索引存放在兼容 S3 的存储中</translation>
    </message>
    <message>
        <source>Empty for Amazon S3</source>
        <translation>使用 Amazon S3 时留空</translation>
    </message>
    <message>
        <source>Location</source>
        <translation>位置</translation>
    </message>
    <message>
        <source>Endpoint</source>
        <translation>端点</translation>
    </message>
    <message>
        <source>Region</source>
        <translation>区域</translation>
    </message>
    <message>
        <source>Access key</source>
        <translation>访问密钥 ID</translation>
    </message>
    <message>
        <source>Secret key</source>
        <translation>私有密钥</translation>
    </message>
    <message>
        <source>New collection</source>
        <translation>新建资料集</translation>
    </message>
    <message>
        <source>Create</source>
        <translation>创建</translation>
    </message>
    <message>
        <source>Automatic</source>
        <translation>自动</translation>
    </message>
    <message>
        <source>Leave empty to keep the saved key</source>
        <translation>留空则沿用已保存的密钥</translation>
    </message>
    <message>
        <source>Rerank the best passages</source>
        <translation>对最相关的段落重排序</translation>
    </message>
    <message>
        <source>Search with a hypothetical answer (one model call a question)</source>
        <translation>用假设的回答来搜索（每个问题调用一次模型）</translation>
    </message>
    <message>
        <source>Let the model write context for each passage (one call a passage)</source>
        <translation>让模型为每个段落撰写上下文（每个段落调用一次）</translation>
    </message>
    <message>
        <source>Keywords only: no OCR and no vectors</source>
        <translation>仅用关键词：不做 OCR，不生成向量</translation>
    </message>
    <message>
        <source>Local-only: nothing from it goes to a cloud model, an agent or the web</source>
        <translation>仅限本地：其中的内容不会发给云端模型、远程智能体或网站</translation>
    </message>
    <message>
        <source>Embedder</source>
        <translation>嵌入模型</translation>
    </message>
    <message>
        <source>Reranker</source>
        <translation>重排序模型</translation>
    </message>
    <message>
        <source>A model is a Hugging Face repository, a folder, ollama:MODEL or PROVIDER:MODEL.</source>
        <translation>模型可以是 Hugging Face 仓库、文件夹、ollama:模型名 或 服务商:模型名。</translation>
    </message>
    <message>
        <source>Collection settings</source>
        <translation>资料集设置</translation>
    </message>
    <message>
        <source>Delete collection…</source>
        <translation>删除资料集…</translation>
    </message>
    <message>
        <source>Its index is erased. Your files are not touched.</source>
        <translation>它的索引会被清除，你的文件不受影响。</translation>
    </message>
    <message>
        <source>Keywords</source>
        <translation>关键词</translation>
    </message>
    <message>
        <source>Vectors</source>
        <translation>向量</translation>
    </message>
    <message>
        <source>File names</source>
        <translation>文件名</translation>
    </message>
    <message>
        <source>Rerank</source>
        <translation>重排序</translation>
    </message>
    <message>
        <source>Another embedder (optional)</source>
        <translation>其他嵌入模型（可选）</translation>
    </message>
    <message>
        <source>Setting {} needs keywords or vectors.</source>
        <translation>方案 {} 至少需要关键词或向量。</translation>
    </message>
    <message>
        <source>Evaluate retrieval</source>
        <translation>评估检索效果</translation>
    </message>
    <message>
        <source>My questions about “{}”</source>
        <translation>我关于“{}”的问题</translation>
    </message>
    <message>
        <source>A BEIR-style set</source>
        <translation>BEIR 格式的数据集</translation>
    </message>
    <message>
        <source>Questions</source>
        <translation>问题</translation>
    </message>
    <message>
        <source>One a line:  How long is the notice period? | lease.pdf | 4</source>
        <translation>每行一个：通知期有多长？ | 租约.pdf | 4</translation>
    </message>
    <message>
        <source>A folder with corpus.jsonl, queries.jsonl and qrels</source>
        <translation>含 corpus.jsonl、queries.jsonl 和 qrels 的文件夹</translation>
    </message>
    <message>
        <source>Let the model write 20</source>
        <translation>让模型写 20 个</translation>
    </message>
    <message>
        <source>Hits that count</source>
        <translation>计入的结果数</translation>
    </message>
    <message>
        <source>Also judge answers (the default model reads the passages)</source>
        <translation>同时评判回答（默认模型会阅读这些段落）</translation>
    </message>
    <message>
        <source>Run</source>
        <translation>运行</translation>
    </message>
    <message>
        <source>Stopped.</source>
        <translation>已停止。</translation>
    </message>
    <message>
        <source>These questions are model-written. Edit any that seem unfair.</source>
        <translation>这些问题由模型撰写，不合理的请自行修改。</translation>
    </message>
    <message>
        <source>Means over {}.</source>
        <translation>{}的平均值。</translation>
    </message>
    <message>
        <source>{:,} question</source>
        <translation>{:,} 个问题</translation>
    </message>
    <message>
        <source>{:,} questions</source>
        <translation>{:,} 个问题</translation>
    </message>
    <message>
        <source>Choose a set</source>
        <translation>选择数据集</translation>
    </message>
    <message>
        <source>Waiting</source>
        <translation>等待中</translation>
    </message>
    <message>
        <source>Waiting for OCR</source>
        <translation>等待 OCR</translation>
    </message>
    <message>
        <source>Searchable</source>
        <translation>可搜索</translation>
    </message>
    <message>
        <source>Not read</source>
        <translation>未读取</translation>
    </message>
    <message>
        <source>Search this collection</source>
        <translation>搜索此资料集</translation>
    </message>
    <message>
        <source>Only files not read</source>
        <translation>只看未读取的文件</translation>
    </message>
    <message>
        <source>File</source>
        <translation>文件</translation>
    </message>
    <message>
        <source>State</source>
        <translation>状态</translation>
    </message>
    <message>
        <source>Passages</source>
        <translation>段落</translation>
    </message>
    <message>
        <source>Try again</source>
        <translation>重试</translation>
    </message>
    <message>
        <source>Read the refused files again</source>
        <translation>重新读取未能读取的文件</translation>
    </message>
    <message>
        <source>Drop files or folders here. Deskhand follows their changes, and never alters them.</source>
        <translation>把文件或文件夹拖到这里。Deskhand 会跟踪它们的变化，但绝不修改它们。</translation>
    </message>
    <message>
        <source>Library</source>
        <translation>资料库</translation>
    </message>
    <message>
        <source>Add files</source>
        <translation>添加文件</translation>
    </message>
    <message>
        <source>Add folder</source>
        <translation>添加文件夹</translation>
    </message>
    <message>
        <source> · {:,} not read</source>
        <translation> · {:,} 个未读取</translation>
    </message>
    <message>
        <source>The text is erased from Deskhand&apos;s index. Your own files are not touched.</source>
        <translation>其文字会从 Deskhand 的索引中清除，你自己的文件不受影响。</translation>
    </message>
    <message>
        <source>Remove {} from the library?</source>
        <translation>从资料库中移除 {}？</translation>
    </message>
    <message>
        <source>Add to the library</source>
        <translation>添加到资料库</translation>
    </message>
    <message>
        <source>What has been read can be searched meanwhile.</source>
        <translation>在此期间，已读取的内容可以搜索。</translation>
    </message>
    <message>
        <source>Pause indexing</source>
        <translation>暂停索引</translation>
    </message>
    <message>
        <source>Indexing is paused: {}</source>
        <translation>索引已暂停：{}</translation>
    </message>
    <message>
        <source>Resume indexing</source>
        <translation>继续索引</translation>
    </message>
    <message>
        <source>Previous page</source>
        <translation>上一页</translation>
    </message>
    <message>
        <source>Next page</source>
        <translation>下一页</translation>
    </message>
    <message>
        <source>Zoom</source>
        <translation>缩放</translation>
    </message>
    <message>
        <source>Show the folder</source>
        <translation>打开所在文件夹</translation>
    </message>
    <message>
        <source>Source</source>
        <translation>来源</translation>
    </message>
    <message>
        <source>This is the passage as it was indexed:</source>
        <translation>以下是建立索引时的段落：</translation>
    </message>
    <message>
        <source>Showing the part around the passage.</source>
        <translation>只显示该段落附近的部分。</translation>
    </message>
    <message>
        <source>The passage is no longer on this page.</source>
        <translation>该段落已不在这一页上。</translation>
    </message>
    <message>
        <source>page {} of {}</source>
        <translation>第 {} 页，共 {} 页</translation>
    </message>
    <message>
        <source>Chat with tools</source>
        <translation>对话与工具</translation>
    </message>
    <message>
        <source>Vision</source>
        <translation>视觉</translation>
    </message>
    <message>
        <source>Embedding</source>
        <translation>嵌入</translation>
    </message>
    <message>
        <source>Reranking</source>
        <translation>重排序</translation>
    </message>
    <message>
        <source>Job</source>
        <translation>用途</translation>
    </message>
    <message>
        <source> (recommended)</source>
        <translation>（推荐）</translation>
    </message>
    <message>
        <source>Size</source>
        <translation>大小</translation>
    </message>
    <message>
        <source>RAM</source>
        <translation>内存</translation>
    </message>
    <message>
        <source>Quantisation</source>
        <translation>量化</translation>
    </message>
    <message>
        <source>Download</source>
        <translation>下载</translation>
    </message>
    <message>
        <source>Use it for a collection</source>
        <translation>用于资料集</translation>
    </message>
    <message>
        <source>Any repository (owner/name), or a GGUF file&apos;s address</source>
        <translation>任意仓库（所有者/名称），或 GGUF 文件的网址</translation>
    </message>
    <message>
        <source>Look up</source>
        <translation>查找</translation>
    </message>
    <message>
        <source>For a context of {:,} tokens.</source>
        <translation>按 {:,} Token 的上下文估算。</translation>
    </message>
    <message>
        <source>“{}” now uses {}, which is downloaded in the background.</source>
        <translation>“{}”现在使用 {}，正在后台下载。</translation>
    </message>
    <message>
        <source>Looking it up…</source>
        <translation>正在查找…</translation>
    </message>
    <message>
        <source>Pause</source>
        <translation>暂停</translation>
    </message>
    <message>
        <source>Connecting…</source>
        <translation>正在连接…</translation>
    </message>
    <message>
        <source>{} is ready.</source>
        <translation>{} 已就绪。</translation>
    </message>
    <message>
        <source>Paused. It carries on from where it stopped.</source>
        <translation>已暂停，下次会从中断处继续。</translation>
    </message>
    <message>
        <source>Try {}</source>
        <translation>改用 {}</translation>
    </message>
    <message>
        <source>{:,} of {:,} MB</source>
        <translation>{:,} / {:,} MB</translation>
    </message>
    <message>
        <source>, {} left</source>
        <translation>，剩余 {}</translation>
    </message>
    <message>
        <source>As the server reports, or 32,768</source>
        <translation>以服务器报告的为准，否则为 32,768</translation>
    </message>
    <message>
        <source>This server is my own: treat it as local</source>
        <translation>这是我自己的服务器：视为本地</translation>
    </message>
    <message>
        <source>Its models can see images</source>
        <translation>它的模型能看图片</translation>
    </message>
    <message>
        <source>Provider</source>
        <translation>服务商</translation>
    </message>
    <message>
        <source>API key</source>
        <translation>API 密钥</translation>
    </message>
    <message>
        <source>Context size</source>
        <translation>上下文长度</translation>
    </message>
    <message>
        <source>Connect a provider</source>
        <translation>连接服务商</translation>
    </message>
    <message>
        <source>Connect</source>
        <translation>连接</translation>
    </message>
    <message>
        <source>Test</source>
        <translation>测试</translation>
    </message>
    <message>
        <source>Your messages, and the passages found for them, are sent to this provider.</source>
        <translation>你的消息以及为其找到的段落会发送给该服务商。</translation>
    </message>
    <message>
        <source>The key is stored in your system&apos;s keyring.</source>
        <translation>密钥保存在系统的密钥环中。</translation>
    </message>
    <message>
        <source>Sending two short test messages…</source>
        <translation>正在发送两条简短的测试消息…</translation>
    </message>
    <message>
        <source>Your models</source>
        <translation>你的模型</translation>
    </message>
    <message>
        <source>Catalog</source>
        <translation>模型目录</translation>
    </message>
    <message>
        <source>Add a model</source>
        <translation>添加模型</translation>
    </message>
    <message>
        <source>No model yet. Until you add one, questions return passages.</source>
        <translation>还没有模型。添加之前，提问只会返回段落。</translation>
    </message>
    <message>
        <source>Use this file</source>
        <translation>使用此文件</translation>
    </message>
    <message>
        <source>Already on this computer</source>
        <translation>这台电脑上已有的</translation>
    </message>
    <message>
        <source>local</source>
        <translation>本地</translation>
    </message>
    <message>
        <source>cloud</source>
        <translation>云端</translation>
    </message>
    <message>
        <source>Unload</source>
        <translation>卸载</translation>
    </message>
    <message>
        <source>Default</source>
        <translation>默认</translation>
    </message>
    <message>
        <source>Make default</source>
        <translation>设为默认</translation>
    </message>
    <message>
        <source>Change or test it</source>
        <translation>修改或测试</translation>
    </message>
    <message>
        <source>Delete from Ollama</source>
        <translation>从 Ollama 中删除</translation>
    </message>
    <message>
        <source>Remove from this list</source>
        <translation>从列表中移除</translation>
    </message>
    <message>
        <source>Ollama deletes its files.</source>
        <translation>Ollama 会删除它的文件。</translation>
    </message>
    <message>
        <source>Ollama is running.</source>
        <translation>Ollama 正在运行。</translation>
    </message>
    <message>
        <source>Ollama is installed, and not running.</source>
        <translation>Ollama 已安装，但没有运行。</translation>
    </message>
    <message>
        <source>Ollama was not found.</source>
        <translation>没有找到 Ollama。</translation>
    </message>
    <message>
        <source>Looking at this computer…</source>
        <translation>正在检测这台电脑…</translation>
    </message>
    <message>
        <source>Any chat model in GGUF format. It is used where it lies.</source>
        <translation>任何 GGUF 格式的对话模型，直接在原位置使用。</translation>
    </message>
    <message>
        <source>Choose a file…</source>
        <translation>选择文件…</translation>
    </message>
    <message>
        <source>Looking for Ollama…</source>
        <translation>正在查找 Ollama…</translation>
    </message>
    <message>
        <source>Use</source>
        <translation>使用</translation>
    </message>
    <message>
        <source>Start Ollama</source>
        <translation>启动 Ollama</translation>
    </message>
    <message>
        <source>Look again</source>
        <translation>重新查找</translation>
    </message>
    <message>
        <source>A model to pull, such as qwen3:4b</source>
        <translation>要拉取的模型，例如 qwen3:4b</translation>
    </message>
    <message>
        <source>Pull</source>
        <translation>拉取</translation>
    </message>
    <message>
        <source>OpenAI, Claude, Gemini, DeepSeek, Qwen and more, or a server of your own.</source>
        <translation>OpenAI、Claude、Gemini、DeepSeek、通义千问等，或你自己的服务器。</translation>
    </message>
    <message>
        <source>Enter a key…</source>
        <translation>输入密钥…</translation>
    </message>
    <message>
        <source>Download a model</source>
        <translation>下载模型</translation>
    </message>
    <message>
        <source>Use Ollama</source>
        <translation>使用 Ollama</translation>
    </message>
    <message>
        <source>Use a model file</source>
        <translation>使用模型文件</translation>
    </message>
    <message>
        <source> (cloud)</source>
        <translation>（云端）</translation>
    </message>
    <message>
        <source>Starting…</source>
        <translation>正在启动…</translation>
    </message>
    <message>
        <source>GGUF models (*.gguf);;All files (*)</source>
        <translation>GGUF 模型 (*.gguf);;所有文件 (*)</translation>
    </message>
    <message>
        <source>Choose a model file</source>
        <translation>选择模型文件</translation>
    </message>
    <message>
        <source>Back up</source>
        <translation>备份</translation>
    </message>
    <message>
        <source>Backups (*.zip)</source>
        <translation>备份 (*.zip)</translation>
    </message>
    <message>
        <source>Backing up…</source>
        <translation>正在备份…</translation>
    </message>
    <message>
        <source>Restore a backup</source>
        <translation>从备份恢复</translation>
    </message>
    <message>
        <source>This backup is from {} and has {}.</source>
        <translation>此备份创建于 {}，含 {}。</translation>
    </message>
    <message>
        <source>{:,} chat</source>
        <translation>{:,} 个对话</translation>
    </message>
    <message>
        <source>{:,} chats</source>
        <translation>{:,} 个对话</translation>
    </message>
    <message>
        <source>It replaces your chats and settings, which are moved aside and not deleted.</source>
        <translation>它会替换你的对话和设置；原有数据会被移到别处，不会删除。</translation>
    </message>
    <message>
        <source>Restore only a backup of your own: its MCP servers, grants and triggers take effect.</source>
        <translation>请只恢复你自己的备份：其中的 MCP 服务器、授权和触发器都会生效。</translation>
    </message>
    <message>
        <source>Restore</source>
        <translation>恢复</translation>
    </message>
    <message>
        <source>Check again</source>
        <translation>重新检查</translation>
    </message>
    <message>
        <source>Contacts the download source, and sends the default provider two short test messages</source>
        <translation>会连接下载源，并向默认服务商发送两条简短的测试消息</translation>
    </message>
    <message>
        <source>Check the network too</source>
        <translation>同时检查网络</translation>
    </message>
    <message>
        <source>Copy the report</source>
        <translation>复制报告</translation>
    </message>
    <message>
        <source>Diagnostics</source>
        <translation>诊断</translation>
    </message>
    <message>
        <source>Copied. The report has no keys, and nothing from your chats.</source>
        <translation>已复制。报告不含密钥，也不含对话内容。</translation>
    </message>
    <message>
        <source>Fonts</source>
        <translation>字体</translation>
    </message>
    <message>
        <source>A font for Chinese is installed.</source>
        <translation>已安装中文字体。</translation>
    </message>
    <message>
        <source>No font for Chinese was found. On Linux, install fonts-noto-cjk.</source>
        <translation>没有找到中文字体。在 Linux 上请安装 fonts-noto-cjk。</translation>
    </message>
    <message>
        <source>Settings</source>
        <translation>设置</translation>
    </message>
    <message>
        <source>Follow the system</source>
        <translation>跟随系统</translation>
    </message>
    <message>
        <source>Light</source>
        <translation>浅色</translation>
    </message>
    <message>
        <source>Dark</source>
        <translation>深色</translation>
    </message>
    <message>
        <source>Notify me of answers, approvals and triggers while I am elsewhere</source>
        <translation>我不在此窗口时，通知我回答、待批准的调用和触发器</translation>
    </message>
    <message>
        <source>Keep running in the tray when the window is closed</source>
        <translation>关闭窗口后继续在托盘中运行</translation>
    </message>
    <message>
        <source>General</source>
        <translation>常规</translation>
    </message>
    <message>
        <source>Theme</source>
        <translation>主题</translation>
    </message>
    <message>
        <source>Language</source>
        <translation>语言</translation>
    </message>
    <message>
        <source>For example: Keep answers short. I work in finance.</source>
        <translation>例如：回答要简短。我从事财务工作。</translation>
    </message>
    <message>
        <source>Sent to the model with every conversation.</source>
        <translation>每个对话都会把它发给模型。</translation>
    </message>
    <message>
        <source>Custom instructions</source>
        <translation>自定义指令</translation>
    </message>
    <message>
        <source> tokens</source>
        <translation> Token</translation>
    </message>
    <message>
        <source>Found automatically</source>
        <translation>自动查找</translation>
    </message>
    <message>
        <source>Unload after</source>
        <translation>闲置多久后卸载</translation>
    </message>
    <message>
        <source> idle minutes</source>
        <translation> 分钟</translation>
    </message>
    <message>
        <source>Disk for cached prompts</source>
        <translation>提示词缓存可用的磁盘</translation>
    </message>
    <message>
        <source>Ollama&apos;s address</source>
        <translation>Ollama 的地址</translation>
    </message>
    <message>
        <source>A larger context holds longer chats and whole files, and needs more memory.</source>
        <translation>上下文越长，能容纳的对话和文件越长，需要的内存也越多。</translation>
    </message>
    <message>
        <source>Local models</source>
        <translation>本地模型</translation>
    </message>
    <message>
        <source>Known sources</source>
        <translation>常用下载源</translation>
    </message>
    <message>
        <source>Download from</source>
        <translation>下载源</translation>
    </message>
    <message>
        <source>Network</source>
        <translation>网络</translation>
    </message>
    <message>
        <source>Back up…</source>
        <translation>备份…</translation>
    </message>
    <message>
        <source>Restore…</source>
        <translation>恢复…</translation>
    </message>
    <message>
        <source>One file, not encrypted, with your chats, settings, agents, skills and servers. Keys, models and your own documents are not in it.</source>
        <translation>一个未加密的文件，含你的对话、设置、智能体、技能和服务器，不含密钥、模型和你自己的文档。</translation>
    </message>
    <message>
        <source>Backup</source>
        <translation>备份</translation>
    </message>
    <message>
        <source>The system&apos;s</source>
        <translation>使用系统代理</translation>
    </message>
    <message>
        <source>This one:</source>
        <translation>自定义：</translation>
    </message>
    <message>
        <source>Hosts to reach directly, with commas between them</source>
        <translation>不经代理的主机，用逗号分隔</translation>
    </message>
    <message>
        <source>Proxy</source>
        <translation>代理</translation>
    </message>
    <message>
        <source>Except for</source>
        <translation>例外</translation>
    </message>
    <message>
        <source>A password is kept in the keyring.</source>
        <translation>密码保存在密钥环中。</translation>
    </message>
    <message>
        <source>&amp;Edit</source>
        <translation>编辑(&amp;E)</translation>
    </message>
    <message>
        <source>Redo</source>
        <translation>重做</translation>
    </message>
    <message>
        <source>Cut</source>
        <translation>剪切</translation>
    </message>
    <message>
        <source>Copy</source>
        <translation>复制</translation>
    </message>
    <message>
        <source>Paste</source>
        <translation>粘贴</translation>
    </message>
    <message>
        <source>Select all</source>
        <translation>全选</translation>
    </message>
    <message>
        <source>The backup was not restored.</source>
        <translation>备份没有恢复。</translation>
    </message>
    <message>
        <source>The backup is restored.</source>
        <translation>备份已恢复。</translation>
    </message>
    <message>
        <source> What it replaced is in {}.</source>
        <translation>被替换的数据在 {}。</translation>
    </message>
    <message>
        <source>Restore a backup…</source>
        <translation>从备份恢复…</translation>
    </message>
    <message>
        <source>Deskhand cannot start</source>
        <translation>Deskhand 无法启动</translation>
    </message>
    <message>
        <source>Quit</source>
        <translation>退出</translation>
    </message>
    <message>
        <source>Theme: follow the system</source>
        <translation>主题：跟随系统</translation>
    </message>
    <message>
        <source>Theme: light</source>
        <translation>主题：浅色</translation>
    </message>
    <message>
        <source>Theme: dark</source>
        <translation>主题：深色</translation>
    </message>
    <message>
        <source>&amp;File</source>
        <translation>文件(&amp;F)</translation>
    </message>
    <message>
        <source>&amp;View</source>
        <translation>视图(&amp;V)</translation>
    </message>
    <message>
        <source>&amp;Help</source>
        <translation>帮助(&amp;H)</translation>
    </message>
    <message>
        <source>Add a folder to the library…</source>
        <translation>把文件夹添加到资料库…</translation>
    </message>
    <message>
        <source>Attach files to this chat…</source>
        <translation>给此对话附加文件…</translation>
    </message>
    <message>
        <source>Export this chat…</source>
        <translation>导出此对话…</translation>
    </message>
    <message>
        <source>Close the window</source>
        <translation>关闭窗口</translation>
    </message>
    <message>
        <source>Command palette…</source>
        <translation>命令面板…</translation>
    </message>
    <message>
        <source>Search chats</source>
        <translation>搜索对话</translation>
    </message>
    <message>
        <source>Previous chat</source>
        <translation>上一个对话</translation>
    </message>
    <message>
        <source>Next chat</source>
        <translation>下一个对话</translation>
    </message>
    <message>
        <source>Show or hide the sidebar</source>
        <translation>显示或隐藏侧边栏</translation>
    </message>
    <message>
        <source>Go to the next pane</source>
        <translation>转到下一个窗格</translation>
    </message>
    <message>
        <source>Keyboard shortcuts</source>
        <translation>键盘快捷键</translation>
    </message>
    <message>
        <source>About Deskhand</source>
        <translation>关于 Deskhand</translation>
    </message>
    <message>
        <source>New line</source>
        <translation>换行</translation>
    </message>
    <message>
        <source>Stop the answer, or close the source</source>
        <translation>停止回答，或关闭来源</translation>
    </message>
    <message>
        <source>Scroll the chat</source>
        <translation>滚动对话</translation>
    </message>
    <message>
        <source>Rename or delete a chat in the list</source>
        <translation>重命名或删除列表中的对话</translation>
    </message>
    <message>
        <source>Answers from your files, with the page. It collects nothing about you.</source>
        <translation>根据你的文件作答，并注明页码。不收集你的任何信息。</translation>
    </message>
    <message>
        <source>Free software under the GNU AGPL, version 3. It comes with no warranty.</source>
        <translation>依 GNU AGPL 第 3 版发布的自由软件，不附带任何担保。</translation>
    </message>
    <message>
        <source>Tools</source>
        <translation>工具</translation>
    </message>
    <message>
        <source>Command palette</source>
        <translation>命令面板</translation>
    </message>
    <message>
        <source>Type a command, a model, an agent or a chat</source>
        <translation>输入命令、模型、智能体或对话</translation>
    </message>
    <message>
        <source>Command</source>
        <translation>命令</translation>
    </message>
    <message>
        <source>Shortcut</source>
        <translation>快捷键</translation>
    </message>
    <message>
        <source>Conversations</source>
        <translation>对话列表</translation>
    </message>
    <message>
        <source>Waiting for you: {}</source>
        <translation>等你决定：{}</translation>
    </message>
    <message>
        <source>No chat matches.</source>
        <translation>没有匹配的对话。</translation>
    </message>
    <message>
        <source>Your chats appear here.</source>
        <translation>你的对话会显示在这里。</translation>
    </message>
    <message>
        <source>Rename</source>
        <translation>重命名</translation>
    </message>
    <message>
        <source>Off</source>
        <translation>已关闭</translation>
    </message>
    <message>
        <source>Brave Search</source>
        <translation>Brave 搜索</translation>
    </message>
    <message>
        <source>Built in</source>
        <translation>内置</translation>
    </message>
    <message>
        <source>MCP servers</source>
        <translation>MCP 服务器</translation>
    </message>
    <message>
        <source>Memory</source>
        <translation>记忆</translation>
    </message>
    <message>
        <source>Grants</source>
        <translation>授权</translation>
    </message>
    <message>
        <source>Take back {}</source>
        <translation>收回 {}</translation>
    </message>
    <message>
        <source>Grant a folder…</source>
        <translation>授权文件夹…</translation>
    </message>
    <message>
        <source>The assistant may read files here, and ask to change them. A change can be undone.</source>
        <translation>助手可以读取这些文件夹中的文件，修改前会先询问。修改可以撤销。</translation>
    </message>
    <message>
        <source>Folders</source>
        <translation>文件夹</translation>
    </message>
    <message>
        <source>Web search</source>
        <translation>网页搜索</translation>
    </message>
    <message>
        <source>Grant a folder</source>
        <translation>授权文件夹</translation>
    </message>
    <message>
        <source>The address of your SearXNG</source>
        <translation>你的 SearXNG 的地址</translation>
    </message>
    <message>
        <source>Key</source>
        <translation>密钥</translation>
    </message>
    <message>
        <source>Add a fact, and press Enter</source>
        <translation>添加一条记忆，按回车保存</translation>
    </message>
    <message>
        <source>Every chat&apos;s model is told these. Say “remember that…” to add one from a chat.</source>
        <translation>每个对话的模型都会得知这些内容。在对话中说“记住……”也可以添加。</translation>
    </message>
    <message>
        <source>Fact</source>
        <translation>记忆内容</translation>
    </message>
    <message>
        <source>Forget</source>
        <translation>忘记</translation>
    </message>
    <message>
        <source>Approvals that you chose to remember. Each lapses when its tool&apos;s definition changes.</source>
        <translation>你选择记住的批准。工具的定义一旦变化，授权即失效。</translation>
    </message>
    <message>
        <source>Any target, unless the chat holds untrusted text</source>
        <translation>任何目标，除非对话中有不可信的文字</translation>
    </message>
    <message>
        <source>Revoke</source>
        <translation>撤销授权</translation>
    </message>
    <message>
        <source>None yet. An approval dialog offers to remember your answer.</source>
        <translation>还没有。在批准对话框中可以选择记住你的决定。</translation>
    </message>
    <message>
        <source>Allow</source>
        <translation>允许</translation>
    </message>
    <message>
        <source>Ask</source>
        <translation>询问</translation>
    </message>
    <message>
        <source>Forbid</source>
        <translation>禁止</translation>
    </message>
    <message>
        <source>I may approve</source>
        <translation>我可以批准</translation>
    </message>
    <message>
        <source>I may edit the arguments</source>
        <translation>我可以编辑参数</translation>
    </message>
    <message>
        <source>I may respond in its place</source>
        <translation>我可以代为回复</translation>
    </message>
    <message>
        <source>Policy for {}</source>
        <translation>{} 的策略</translation>
    </message>
    <message>
        <source>A server that is a program runs with your rights, as soon as you add it. Its secrets go to the keyring.</source>
        <translation>本地程序形式的服务器一经添加就会以你的权限运行。它的密钥会存入密钥环。</translation>
    </message>
    <message>
        <source>Sign in…</source>
        <translation>请登录…</translation>
    </message>
    <message>
        <source>● Running</source>
        <translation>● 运行中</translation>
    </message>
    <message>
        <source>Restarting…</source>
        <translation>正在重启…</translation>
    </message>
    <message>
        <source>Add a server…</source>
        <translation>添加服务器…</translation>
    </message>
    <message>
        <source>Paste JSON…</source>
        <translation>粘贴 JSON…</translation>
    </message>
    <message>
        <source>Add servers</source>
        <translation>添加服务器</translation>
    </message>
    <message>
        <source>Import…</source>
        <translation>导入…</translation>
    </message>
    <message>
        <source>From Claude Desktop or Cursor</source>
        <translation>从 Claude Desktop 或 Cursor 导入</translation>
    </message>
    <message>
        <source>No servers yet. An MCP server gives the assistant more tools, such as your calendar or a database.</source>
        <translation>还没有服务器。MCP 服务器能给助手更多工具，例如日历或数据库。</translation>
    </message>
    <message>
        <source>Remove…</source>
        <translation>移除…</translation>
    </message>
    <message>
        <source>Trust it when it says that a tool only reads</source>
        <translation>它声明某个工具只读时，信任它</translation>
    </message>
    <message>
        <source>Restart</source>
        <translation>重启</translation>
    </message>
    <message>
        <source>Move to the keyring</source>
        <translation>移到密钥环</translation>
    </message>
    <message>
        <source>mcp.json holds its secrets in plain text.</source>
        <translation>它的密钥以明文保存在 mcp.json 中。</translation>
    </message>
    <message>
        <source>{:,} tool</source>
        <translation>{:,} 个工具</translation>
    </message>
    <message>
        <source>{:,} tools</source>
        <translation>{:,} 个工具</translation>
    </message>
    <message>
        <source>Standard error</source>
        <translation>标准错误输出</translation>
    </message>
    <message>
        <source>A command line, or a URL</source>
        <translation>命令行或网址</translation>
    </message>
    <message>
        <source>NAME=value, one a line: environment variables, or a URL&apos;s headers</source>
        <translation>名称=值，每行一个：环境变量，或网址的请求头</translation>
    </message>
    <message>
        <source>Command or URL</source>
        <translation>命令或网址</translation>
    </message>
    <message>
        <source>Add a server</source>
        <translation>添加服务器</translation>
    </message>
    <message>
        <source>Import from {}</source>
        <translation>从 {} 导入</translation>
    </message>
    <message>
        <source>Neither Claude Desktop nor Cursor has servers set up on this computer.</source>
        <translation>这台电脑上的 Claude Desktop 和 Cursor 都没有配置服务器。</translation>
    </message>
    <message>
        <source>Remove “{}”?</source>
        <translation>移除“{}”？</translation>
    </message>
    <message>
        <source>Its secrets are removed too.</source>
        <translation>它的密钥也会被移除。</translation>
    </message>
    <message>
        <source>Write each setting as NAME=value.</source>
        <translation>每项设置请写成 名称=值。</translation>
    </message>
    <message>
        <source>Enter a command line, with its quotes closed, or a URL.</source>
        <translation>请输入网址，或引号成对的命令行。</translation>
    </message>
    <message>
        <source>New skill…</source>
        <translation>新建技能…</translation>
    </message>
    <message>
        <source>Install a folder…</source>
        <translation>从文件夹安装…</translation>
    </message>
    <message>
        <source>Install a zip…</source>
        <translation>从 zip 安装…</translation>
    </message>
    <message>
        <source>A skill is instructions for a kind of task. The model loads one when it fits.</source>
        <translation>技能是针对某类任务的指令，模型会在合适时加载。</translation>
    </message>
    <message>
        <source>Install skills</source>
        <translation>安装技能</translation>
    </message>
    <message>
        <source>Installed {}.</source>
        <translation>已安装 {}。</translation>
    </message>
    <message>
        <source>What it does, and when to use it.</source>
        <translation>它做什么，以及何时使用。</translation>
    </message>
    <message>
        <source>The first step.</source>
        <translation>第一步。</translation>
    </message>
    <message>
        <source>New skill</source>
        <translation>新建技能</translation>
    </message>
    <message>
        <source>{} is deleted.</source>
        <translation>{} 将被删除。</translation>
    </message>
    <message>
        <source>Let this text leave your computer?</source>
        <translation>允许这些文字离开你的电脑？</translation>
    </message>
    <message>
        <source>Nothing was changed.</source>
        <translation>没有做任何更改。</translation>
    </message>
    <message>
        <source>English</source>
        <translation>英文</translation>
    </message>
    <message>
        <source>Yes</source>
        <translation>是</translation>
    </message>
    <message>
        <source>No</source>
        <translation>否</translation>
    </message>
    <message>
        <source>a number</source>
        <translation>数字</translation>
    </message>
    <message>
        <source>“{}” must be {}.</source>
        <translation>“{}”必须是{}。</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>关闭提示</translation>
    </message>
    <message>
        <source>Details</source>
        <translation>详情</translation>
    </message>
    <message>
        <source>Text</source>
        <translation>文本</translation>
    </message>
    <message>
        <source>Show Deskhand</source>
        <translation>显示 Deskhand</translation>
    </message>
    <message>
        <source>{:,} item</source>
        <translation>{:,} 项</translation>
    </message>
    <message>
        <source>{:,} items</source>
        <translation>{:,} 项</translation>
    </message>
    <message>
        <source>Added {} to “{}”. You can ask right away.</source>
        <translation>已把 {} 添加到“{}”，现在就可以提问。</translation>
    </message>
    <message>
        <source>A call waits for your decision.</source>
        <translation>有一个调用在等你决定。</translation>
    </message>
    <message>
        <source>The answer is ready.</source>
        <translation>回答已完成。</translation>
    </message>
    <message>
        <source>The answer failed.</source>
        <translation>回答失败了。</translation>
    </message>
    <message>
        <source>There is news from “{}”.</source>
        <translation>“{}”有新消息。</translation>
    </message>
    <message>
        <source>Open</source>
        <translation>打开</translation>
    </message>
    <message>
        <source>Deleted “{}”.</source>
        <translation>已删除“{}”。</translation>
    </message>
    <message>
        <source>Reading files: {done:,} of {total:,}</source>
        <translation>正在读取文件：{done:,} / {total:,}</translation>
    </message>
    <message>
        <source>Reading scanned pages: {done:,} of {total:,}</source>
        <translation>正在识别扫描页：{done:,} / {total:,}</translation>
    </message>
    <message>
        <source>Writing context: {done:,} of {total:,} passages</source>
        <translation>正在撰写上下文：{done:,} / {total:,} 个段落</translation>
    </message>
    <message>
        <source>Downloading a search model: {done:,} of {total:,} MB</source>
        <translation>正在下载搜索模型：{done:,} / {total:,} MB</translation>
    </message>
    <message>
        <source>Adding search by meaning: {done:,} of {total:,} passages</source>
        <translation>正在建立语义搜索：{done:,} / {total:,} 个段落</translation>
    </message>
    <message>
        <source>Images</source>
        <translation>图片</translation>
    </message>
    <message>
        <source>Retrieval</source>
        <translation>检索</translation>
    </message>
    <message>
        <source>Sent out</source>
        <translation>对外发送</translation>
    </message>
    <message>
        <source>Model call</source>
        <translation>模型调用</translation>
    </message>
    <message>
        <source>Tool call</source>
        <translation>工具调用</translation>
    </message>
    <message>
        <source>Held</source>
        <translation>待批准</translation>
    </message>
    <message>
        <source>Decision</source>
        <translation>决定</translation>
    </message>
    <message>
        <source>Tool started</source>
        <translation>工具开始</translation>
    </message>
    <message>
        <source>Tool result</source>
        <translation>工具结果</translation>
    </message>
    <message>
        <source>Routing</source>
        <translation>路由</translation>
    </message>
    <message>
        <source>Compaction</source>
        <translation>压缩</translation>
    </message>
    <message>
        <source>Shelving</source>
        <translation>移出上下文</translation>
    </message>
    <message>
        <source>Notice</source>
        <translation>提示</translation>
    </message>
    <message>
        <source>Rating</source>
        <translation>评价</translation>
    </message>
    <message>
        <source>End</source>
        <translation>结束</translation>
    </message>
    <message>
        <source>Fits</source>
        <translation>够用</translation>
    </message>
    <message>
        <source>Tight</source>
        <translation>勉强</translation>
    </message>
    <message>
        <source>Too large</source>
        <translation>不够</translation>
    </message>
    <message>
        <source>Note</source>
        <translation>注意</translation>
    </message>
    <message>
        <source>Deskhand stopped while this was running, so it may or may not have taken effect. Check before you run it again.</source>
        <translation>Deskhand 在它运行期间停止了，因此它可能生效了，也可能没有。再次运行前请先确认。</translation>
    </message>
    <message>
        <source>{}: needs {} of memory</source>
        <translation>需要 {1} 内存：{0}</translation>
    </message>
    <message>
        <source>a GPU</source>
        <translation>一个 GPU</translation>
    </message>
    <message>
        <source>{}, which Ollama can use but this build cannot</source>
        <translation>{}（Ollama 能用，此版本不能）</translation>
    </message>
    <message>
        <source>no GPU that this build can use</source>
        <translation>没有此版本能用的 GPU</translation>
    </message>
    <message>
        <source>{} with {} free</source>
        <translation>{}（空闲 {}）</translation>
    </message>
    <message>
        <source>This computer has {} of memory, and {}.</source>
        <translation>这台电脑有 {} 内存，{}。</translation>
    </message>
    <message>
        <source>, first word after {} s</source>
        <translation>，{} 秒后出现首字</translation>
    </message>
    <message>
        <source>Streaming: yes</source>
        <translation>流式输出：支持</translation>
    </message>
    <message>
        <source>Streaming: no</source>
        <translation>流式输出：不支持</translation>
    </message>
    <message>
        <source>Tools: yes</source>
        <translation>工具：支持</translation>
    </message>
    <message>
        <source>Tools: it made no call of its own</source>
        <translation>工具：它没有主动调用</translation>
    </message>
    <message>
        <source>Context: {:,} tokens</source>
        <translation>上下文：{:,} Token</translation>
    </message>
    <message>
        <source>Context: not reported</source>
        <translation>上下文：未报告</translation>
    </message>
    <message>
        <source>Images: yes</source>
        <translation>图片：支持</translation>
    </message>
    <message>
        <source>Images: not reported</source>
        <translation>图片：未报告</translation>
    </message>
    <message>
        <source>Backed up {} to {}.</source>
        <translation>已把 {}备份到 {}。</translation>
    </message>
    <message>
        <source>Built-in</source>
        <translation>内置</translation>
    </message>
    <message>
        <source>{}, {}</source>
        <translation>{}，{}</translation>
    </message>
    <message>
        <source>The log was altered: event {} does not match its hashes.</source>
        <translation>日志被改动过：事件 {} 与其哈希值不符。</translation>
    </message>
    <message>
        <source>empty</source>
        <translation>空</translation>
    </message>
    <message>
        <source>The chain of {} is intact. Its head is {}.</source>
        <translation>共 {}，哈希链完好。链头是 {}。</translation>
    </message>
    <message>
        <source>{} s</source>
        <translation>{} 秒</translation>
    </message>
    <message>
        <source>{} min</source>
        <translation>{} 分钟</translation>
    </message>
    <message>
        <source>{:.1f} h</source>
        <translation>{:.1f} 小时</translation>
    </message>
    <message>
        <source>{} left</source>
        <translation>剩余 {}</translation>
    </message>
    <message>
        <source>the mirror</source>
        <translation>镜像站</translation>
    </message>
    <message>
        <source>done</source>
        <translation>完成</translation>
    </message>
    <message>
        <source>stopped</source>
        <translation>已停止</translation>
    </message>
    <message>
        <source>failed</source>
        <translation>失败</translation>
    </message>
    <message>
        <source>waiting</source>
        <translation>等待中</translation>
    </message>
    <message>
        <source>open</source>
        <translation>未结束</translation>
    </message>
    <message>
        <source>swarm</source>
        <translation>接力</translation>
    </message>
    <message>
        <source>supervisor</source>
        <translation>主管</translation>
    </message>
    <message>
        <source>graph</source>
        <translation>流程图</translation>
    </message>
</context>
</TS>
