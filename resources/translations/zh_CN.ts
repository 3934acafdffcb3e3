<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
<context>
    <name>Engine</name>
    <message>
        <source>{} was not read ({}).</source>
        <translation>未读取 {}（{}）。</translation>
    </message>
    <message>
        <source>Nor were {} more files.</source>
        <translation>另有 {} 个文件也未读取。</translation>
    </message>
    <message>
        <source>Some passages were left out to fit the model&apos;s context.</source>
        <translation>为适应模型的上下文，省略了一些段落。</translation>
    </message>
    <message>
        <source>The model wrote no summary of this long chat.</source>
        <translation>模型没能概括这个长对话。</translation>
    </message>
    <message>
        <source>Retry, or start a new chat.</source>
        <translation>请重试，或开始新对话。</translation>
    </message>
    <message>
        <source>Not searched, because they have not been read yet: {} of your files.</source>
        <translation>你有 {} 个文件尚未读取，因此没有搜索它们。</translation>
    </message>
    <message>
        <source>Local-only collections were not searched, because the answer leaves this computer.</source>
        <translation>回答会离开这台电脑，因此没有搜索仅限本地的资料集。</translation>
    </message>
    <message>
        <source>The text is too long to read whole, so evenly spread parts of it were read.</source>
        <translation>文字太长，无法通读，因此均匀抽取了若干部分来阅读。</translation>
    </message>
    <message>
        <source>{} cannot see images, so it gets only the text that OCR finds in them.</source>
        <translation>{} 看不了图片，因此只会收到 OCR 识别出的文字。</translation>
    </message>
    <message>
        <source>You did not agree to send images to {}, so it gets only their text.</source>
        <translation>你没有同意把图片发给 {}，因此它只会收到图片中的文字。</translation>
    </message>
    <message>
        <source>A local-only image was not sent.</source>
        <translation>一张仅限本地的图片没有发送。</translation>
    </message>
    <message>
        <source>Only the first {} images are shown to the model.</source>
        <translation>只有前 {} 张图片会提供给模型。</translation>
    </message>
    <message>
        <source>{} could not be read as an image.</source>
        <translation>无法把 {} 作为图片读取。</translation>
    </message>
    <message>
        <source>The tools of {} are not available. {}</source>
        <translation>{} 的工具不可用。{}</translation>
    </message>
    <message>
        <source>It is still starting.</source>
        <translation>它还在启动。</translation>
    </message>
    <message>
        <source>Ask again in other words, or for less at a time.</source>
        <translation>请换个说法，或一次少问一些。</translation>
    </message>
    <message>
        <source>The model ran out of room while reasoning.</source>
        <translation>模型在思考时用完了长度。</translation>
    </message>
    <message>
        <source>The model gave no answer.</source>
        <translation>模型没有给出回答。</translation>
    </message>
    <message>
        <source>Retry, or choose another model.</source>
        <translation>请重试，或换一个模型。</translation>
    </message>
    <message>
        <source>Not run, nor any after it: {} calls at a time is the limit.</source>
        <translation>此调用及之后的调用都未运行：一次最多 {} 个。</translation>
    </message>
    <message>
        <source>The user has already declined this very call.</source>
        <translation>用户已经拒绝过同一个调用。</translation>
    </message>
    <message>
        <source>The answer reached the model&apos;s length limit and was cut off.</source>
        <translation>回答达到了模型的长度上限，已被截断。</translation>
    </message>
    <message>
        <source>The model began to repeat itself, so the answer was ended.</source>
        <translation>模型开始重复，回答已结束。</translation>
    </message>
    <message>
        <source>The server read only {} of about {} prompt tokens.</source>
        <translation>提示词约有 {1} Token，服务器只读取了 {0} 个。</translation>
    </message>
    <message>
        <source>{} Set this endpoint&apos;s real context size on the Models page, then retry.</source>
        <translation>{}请在“模型”页设置此端点实际的上下文长度，然后重试。</translation>
    </message>
    <message>
        <source>The limit of {} rounds of tool calls was reached.</source>
        <translation>已达到 {} 轮工具调用的上限。</translation>
    </message>
    <message>
        <source>The model kept repeating a tool call, so it was stopped.</source>
        <translation>模型不断重复同一个工具调用，已被停止。</translation>
    </message>
    <message>
        <source>Ask for less at a time, or raise the agent&apos;s limits.</source>
        <translation>请一次少提一些要求，或提高智能体的限额。</translation>
    </message>
    <message>
        <source>The turn reached its limit of {} model calls.</source>
        <translation>本轮已达到 {} 次模型调用的上限。</translation>
    </message>
    <message>
        <source>The turn reached its limit of {} tokens.</source>
        <translation>本轮已达到 {} Token 的上限。</translation>
    </message>
    <message>
        <source>That request was erased with its conversation.</source>
        <translation>该请求已随其对话一起清除。</translation>
    </message>
    <message>
        <source>The address holds a password.</source>
        <translation>地址中含有密码。</translation>
    </message>
    <message>
        <source>Enter it as the token instead.</source>
        <translation>请把它填在令牌一栏。</translation>
    </message>
    <message>
        <source>Remote agent</source>
        <translation>远程智能体</translation>
    </message>
    <message>
        <source>The share must be from 0 to 100%.</source>
        <translation>比例必须在 0 到 100% 之间。</translation>
    </message>
    <message>
        <source>A test case needs a question, and a text, tool or source to expect.</source>
        <translation>测试用例需要一个问题，以及预期的文字、工具或来源。</translation>
    </message>
    <message>
        <source>“{}” has no test cases yet.</source>
        <translation>“{}”还没有测试用例。</translation>
    </message>
    <message>
        <source>The answer lacks “{}”.</source>
        <translation>回答中没有“{}”。</translation>
    </message>
    <message>
        <source>{} was not called.</source>
        <translation>没有调用 {}。</translation>
    </message>
    <message>
        <source>{} was not cited.</source>
        <translation>没有引用 {}。</translation>
    </message>
    <message>
        <source>That call has no file change to undo.</source>
        <translation>该调用没有可撤销的文件修改。</translation>
    </message>
    <message>
        <source>A backup cannot lie in Deskhand&apos;s data folder.</source>
        <translation>备份不能放在 Deskhand 的数据文件夹中。</translation>
    </message>
    <message>
        <source>Choose another folder.</source>
        <translation>请选择其他文件夹。</translation>
    </message>
    <message>
        <source>The backup does not fit on the disk.</source>
        <translation>磁盘放不下这个备份。</translation>
    </message>
    <message>
        <source>Free some space, then try again.</source>
        <translation>请腾出一些空间后重试。</translation>
    </message>
    <message>
        <source>{} is not a Deskhand backup, or is damaged.</source>
        <translation>{} 不是 Deskhand 的备份，或已损坏。</translation>
    </message>
    <message>
        <source>Nothing was changed.</source>
        <translation>没有做任何更改。</translation>
    </message>
    <message>
        <source>{} was written by a newer Deskhand.</source>
        <translation>{} 由更新版本的 Deskhand 写入。</translation>
    </message>
    <message>
        <source>Update Deskhand to open it.</source>
        <translation>请更新 Deskhand 后再打开。</translation>
    </message>
    <message>
        <source>The secrets of the server “{}” were left out.</source>
        <translation>服务器“{}”的密钥未包含在内。</translation>
    </message>
    <message>
        <source>Close its window and its servers, then try again.</source>
        <translation>请关闭它的窗口和服务后重试。</translation>
    </message>
    <message>
        <source>Another Deskhand is using this data.</source>
        <translation>另一个 Deskhand 正在使用这些数据。</translation>
    </message>
    <message>
        <source>A conversation needs a title.</source>
        <translation>对话需要标题。</translation>
    </message>
    <message>
        <source>The message is empty.</source>
        <translation>消息是空的。</translation>
    </message>
    <message>
        <source>The message has over {} characters.</source>
        <translation>消息超过了 {} 个字符。</translation>
    </message>
    <message>
        <source>Attach it as a file.</source>
        <translation>请把它作为文件附加。</translation>
    </message>
    <message>
        <source>Images cannot be masked, so {} would see all that is in them.</source>
        <translation>图片无法脱敏，{} 会看到其中的全部内容。</translation>
    </message>
    <message>
        <source>Data folder</source>
        <translation>数据文件夹</translation>
    </message>
    <message>
        <source>Default model</source>
        <translation>默认模型</translation>
    </message>
    <message>
        <source>Built-in runtime</source>
        <translation>内置运行时</translation>
    </message>
    <message>
        <source>Search engine</source>
        <translation>搜索引擎</translation>
    </message>
    <message>
        <source>MCP servers</source>
        <translation>MCP 服务器</translation>
    </message>
    <message>
        <source>Agents and skills</source>
        <translation>智能体与技能</translation>
    </message>
    <message>
        <source>Download source</source>
        <translation>下载源</translation>
    </message>
    <message>
        <source>{} cannot be written to.</source>
        <translation>无法写入 {}。</translation>
    </message>
    <message>
        <source>Check the path and its permissions.</source>
        <translation>请检查路径及其权限。</translation>
    </message>
    <message>
        <source>The disk of {} has only {} MB free.</source>
        <translation>{} 所在的磁盘只剩 {} MB。</translation>
    </message>
    <message>
        <source>{}, with {} GB free.</source>
        <translation>{}，剩余 {} GB。</translation>
    </message>
    <message>
        <source>The database is damaged.</source>
        <translation>数据库已损坏。</translation>
    </message>
    <message>
        <source>Restore it from a backup.</source>
        <translation>请从备份恢复。</translation>
    </message>
    <message>
        <source>The log was altered: event {} does not match its hashes.</source>
        <translation>日志被改动过：事件 {} 与其哈希值不符。</translation>
    </message>
    <message>
        <source>The database and its log are intact.</source>
        <translation>数据库及其日志完好。</translation>
    </message>
    <message>
        <source>There is no system keyring, so keys are kept only until Deskhand quits.</source>
        <translation>没有系统密钥环，密钥只保留到 Deskhand 退出。</translation>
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
        <source>Ollama is running.</source>
        <translation>Ollama 正在运行。</translation>
    </message>
    <message>
        <source>LibreOffice was not found. Only .doc, .ppt and WPS files need it.</source>
        <translation>没有找到 LibreOffice。只有 .doc、.ppt 和 WPS 文件需要它。</translation>
    </message>
    <message>
        <source>Files: {}. Passages: {}.</source>
        <translation>文件：{}。段落：{}。</translation>
    </message>
    <message>
        <source>Not read: {}. The Library page says why.</source>
        <translation>未读取：{}。原因见“资料库”页。</translation>
    </message>
    <message>
        <source>Servers that are set up: {}.</source>
        <translation>已配置的服务器：{}。</translation>
    </message>
    <message>
        <source>Agents: {}. Skills: {}.</source>
        <translation>智能体：{}。技能：{}。</translation>
    </message>
    <message>
        <source>No proxy is used.</source>
        <translation>未使用代理。</translation>
    </message>
    <message>
        <source>The download source</source>
        <translation>下载源</translation>
    </message>
    <message>
        <source>{} can be reached.</source>
        <translation>可以连接 {}。</translation>
    </message>
    <message>
        <source>It did not answer in {} s.</source>
        <translation>{} 秒内没有响应。</translation>
    </message>
    <message>
        <source>Deskhand {}, Python {}, {}</source>
        <translation>Deskhand {}, Python {}, {}</translation>
    </message>
    <message>
        <source>Each rule and review needs a name of its own.</source>
        <translation>每条规则和审核都需要各自的名称。</translation>
    </message>
    <message>
        <source>The rule “{}” needs something to look for, and somewhere to look.</source>
        <translation>规则“{}”需要查找的内容和范围。</translation>
    </message>
    <message>
        <source>The review “{}” needs a policy.</source>
        <translation>审核“{}”需要准则。</translation>
    </message>
    <message>
        <source>Writing context would send this collection&apos;s text to {}.</source>
        <translation>撰写上下文会把此资料集的文字发给 {}。</translation>
    </message>
    <message>
        <source>Confirm that in its settings, or choose a local model.</source>
        <translation>请在其设置中确认，或选择本地模型。</translation>
    </message>
    <message>
        <source>The text of every file in this collection will be stored in {}.</source>
        <translation>此资料集中所有文件的文字都将存放在 {}。</translation>
    </message>
    <message>
        <source>{} cannot be used. {}</source>
        <translation>无法使用 {}。{}</translation>
    </message>
    <message>
        <source>Unexpected error:</source>
        <translation>意外错误：</translation>
    </message>
    <message>
        <source>Check the address, the bucket and the keys.</source>
        <translation>请检查地址、存储桶和密钥。</translation>
    </message>
    <message>
        <source>Ollama has no reranking API.</source>
        <translation>Ollama 没有重排序接口。</translation>
    </message>
    <message>
        <source>Use an endpoint or the local reranker.</source>
        <translation>请使用端点或本地重排序模型。</translation>
    </message>
    <message>
        <source>The text of this collection will be sent to {}.</source>
        <translation>此资料集的文字将发送给 {}。</translation>
    </message>
    <message>
        <source>“{}” would be local-only, but “{}” sends the same files&apos; text to {}.</source>
        <translation>“{}”将仅限本地，但“{}”会把同一批文件的文字发给 {}。</translation>
    </message>
    <message>
        <source>Use local models and storage for it, or keep the folders apart.</source>
        <translation>请为它使用本地模型和存储，或把文件夹分开。</translation>
    </message>
    <message>
        <source>The context must be from 1 to {} tokens.</source>
        <translation>上下文长度必须在 1 到 {} Token 之间。</translation>
    </message>
    <message>
        <source>{} has no file {}.</source>
        <translation>{} 中没有文件 {}。</translation>
    </message>
    <message>
        <source>Choose another model.</source>
        <translation>请换一个模型。</translation>
    </message>
    <message>
        <source>Name a model, such as qwen3:4b.</source>
        <translation>请填写模型名称，例如 qwen3:4b。</translation>
    </message>
    <message>
        <source>{} is not a chat model.</source>
        <translation>{} 不是对话模型。</translation>
    </message>
    <message>
        <source>Choose the model&apos;s main file.</source>
        <translation>请选择模型的主文件。</translation>
    </message>
    <message>
        <source>Only an endpoint&apos;s model can be tested.</source>
        <translation>只能测试端点的模型。</translation>
    </message>
    <message>
        <source>Choose one of the endpoint&apos;s models.</source>
        <translation>请选择该端点的一个模型。</translation>
    </message>
    <message>
        <source>“{}” cannot be an endpoint&apos;s name.</source>
        <translation>“{}”不能用作端点的名称。</translation>
    </message>
    <message>
        <source>Choose another, without a colon.</source>
        <translation>请换一个不含冒号的名称。</translation>
    </message>
    <message>
        <source>Enter it as the key instead.</source>
        <translation>请把它填在密钥一栏。</translation>
    </message>
    <message>
        <source>A skill named “{}” exists already.</source>
        <translation>已有名为“{}”的技能。</translation>
    </message>
    <message>
        <source>Choose another name.</source>
        <translation>请换一个名称。</translation>
    </message>
    <message>
        <source>Only a skill that was installed here can be removed.</source>
        <translation>只有在这里安装的技能才能移除。</translation>
    </message>
    <message>
        <source>Switch it off instead.</source>
        <translation>请改为关闭它。</translation>
    </message>
    <message>
        <source>There is no tool named “{}”.</source>
        <translation>没有名为“{}”的工具。</translation>
    </message>
    <message>
        <source>Code is approved every time.</source>
        <translation>运行代码每次都需要批准。</translation>
    </message>
    <message>
        <source>{} is not a folder.</source>
        <translation>{} 不是文件夹。</translation>
    </message>
    <message>
        <source>Brave Search needs a key.</source>
        <translation>Brave 搜索需要密钥。</translation>
    </message>
    <message>
        <source>{} sent over {} characters.</source>
        <translation>{} 发来的内容超过了 {} 个字符。</translation>
    </message>
    <message>
        <source>{} passages:</source>
        <translation>{} 个段落：</translation>
    </message>
    <message>
        <source>{} tokens in ({} cached), {} out.</source>
        <translation>输入 {} Token（命中缓存 {}），输出 {}。</translation>
    </message>
    <message>
        <source>Waits for the user</source>
        <translation>等待用户</translation>
    </message>
    <message>
        <source>{} passages</source>
        <translation>{} 个段落</translation>
    </message>
    <message>
        <source>Sent to {}</source>
        <translation>已发送给 {}</translation>
    </message>
    <message>
        <source>{} images</source>
        <translation>{} 张图片</translation>
    </message>
    <message>
        <source>Rating removed</source>
        <translation>已取消评价</translation>
    </message>
    <message>
        <source>Made room in the context</source>
        <translation>已在上下文中腾出空间</translation>
    </message>
    <message>
        <source>This conversation is still being answered.</source>
        <translation>此对话仍在回答中。</translation>
    </message>
    <message>
        <source>Wait, or stop it.</source>
        <translation>请等待，或停止它。</translation>
    </message>
    <message>
        <source>Line {} names “{}”, but {}.</source>
        <translation>第 {} 行写的是“{}”，但 {}。</translation>
    </message>
    <message>
        <source>Write the file&apos;s full path.</source>
        <translation>请写出文件的完整路径。</translation>
    </message>
    <message>
        <source>Line {} has “{}” for its pages.</source>
        <translation>第 {} 行的页码是“{}”。</translation>
    </message>
    <message>
        <source>Write them as 12 or 12, 13.</source>
        <translation>请写成 12 或 12, 13。</translation>
    </message>
    <message>
        <source>It needs corpus.jsonl, queries.jsonl, and qrels.tsv or qrels/test.tsv.</source>
        <translation>它需要 corpus.jsonl、queries.jsonl，以及 qrels.tsv 或 qrels/test.tsv。</translation>
    </message>
    <message>
        <source>{} is not a BEIR-style set.</source>
        <translation>{} 不是 BEIR 格式的数据集。</translation>
    </message>
    <message>
        <source>Line {} of {} is not a query, a document and a grade.</source>
        <translation>{1} 的第 {0} 行不是“查询、文档、评分”的格式。</translation>
    </message>
    <message>
        <source>Line {} of {} is not UTF-8 JSON with _id and text.</source>
        <translation>{1} 的第 {0} 行不是含 _id 和 text 的 UTF-8 JSON。</translation>
    </message>
    <message>
        <source>Write one a line, as: question | file | page.</source>
        <translation>每行一个，格式为：问题 | 文件 | 页码。</translation>
    </message>
    <message>
        <source>There is no question with a right answer to look for.</source>
        <translation>没有带正确答案的问题可供评估。</translation>
    </message>
    <message>
        <source>“{}” has no passages yet.</source>
        <translation>“{}”还没有段落。</translation>
    </message>
    <message>
        <source>Add files first.</source>
        <translation>请先添加文件。</translation>
    </message>
    <message>
        <source>Writing questions</source>
        <translation>正在撰写问题</translation>
    </message>
    <message>
        <source>Make a collection with that embedder, and evaluate it.</source>
        <translation>请用该嵌入模型新建一个资料集，再评估它。</translation>
    </message>
    <message>
        <source>Comparing with {} would send every file to the cloud.</source>
        <translation>与 {} 比较会把所有文件发到云端。</translation>
    </message>
    <message>
        <source>A list may have {} entries at most.</source>
        <translation>一个列表最多 {} 项。</translation>
    </message>
    <message>
        <source>The pattern “{}” takes too long, so this text could not be checked.</source>
        <translation>模式“{}”耗时过长，无法检查这段文字。</translation>
    </message>
    <message>
        <source>Simplify it on the Guardrails page.</source>
        <translation>请在“护栏”页简化它。</translation>
    </message>
    <message>
        <source>“{}” is not a valid pattern: {}.</source>
        <translation>“{}”不是有效的模式：{}。</translation>
    </message>
    <message>
        <source>empty: no text was found in it</source>
        <translation>内容为空：没有找到文字</translation>
    </message>
    <message>
        <source>LanceDB {}, ONNX Runtime {}</source>
        <translation>LanceDB {}, ONNX Runtime {}</translation>
    </message>
    <message>
        <source>OCR misread the sample page.</source>
        <translation>OCR 没能正确识别样例页。</translation>
    </message>
    <message>
        <source>Reinstall Deskhand.</source>
        <translation>请重新安装 Deskhand。</translation>
    </message>
    <message>
        <source>A scanned sample page was read.</source>
        <translation>已成功识别一张扫描样例页。</translation>
    </message>
    <message>
        <source>The model folder {} is missing.</source>
        <translation>找不到模型文件夹 {}。</translation>
    </message>
    <message>
        <source>The lease may be ended with three months&apos; notice. 合同可以提前三个月通知终止。</source>
        <translation>The lease may be ended with three months&apos; notice. 合同可以提前三个月通知终止。</translation>
    </message>
    <message>
        <source>{} has no tokenizer.json with ONNX or safetensors weights.</source>
        <translation>{} 缺少 tokenizer.json，或缺少 ONNX 或 safetensors 权重。</translation>
    </message>
    <message>
        <source>Check the name.</source>
        <translation>请检查名称。</translation>
    </message>
    <message>
        <source>{} is not a BERT-family model.</source>
        <translation>{} 不是 BERT 系列的模型。</translation>
    </message>
    <message>
        <source>Choose a repository with an ONNX file.</source>
        <translation>请选择带 ONNX 文件的仓库。</translation>
    </message>
    <message>
        <source>{} loses too much accuracy as int8.</source>
        <translation>{} 转为 int8 后精度损失过大。</translation>
    </message>
    <message>
        <source>Choose one with an ONNX file.</source>
        <translation>请选择带 ONNX 文件的模型。</translation>
    </message>
    <message>
        <source>timed out: reading took over {} s</source>
        <translation>超时：读取超过了 {} 秒</translation>
    </message>
    <message>
        <source>damaged: it crashed the reader</source>
        <translation>已损坏：它导致读取程序崩溃</translation>
    </message>
    <message>
        <source>{} is not in the collection “{}”.</source>
        <translation>{} 不在资料集“{}”中。</translation>
    </message>
    <message>
        <source>The number of hits must be from 1 to {}.</source>
        <translation>结果数必须在 1 到 {} 之间。</translation>
    </message>
    <message>
        <source>{} does not exist.</source>
        <translation>{} 不存在。</translation>
    </message>
    <message>
        <source>The name {} is in an unknown encoding.</source>
        <translation>名称 {} 使用了未知的编码。</translation>
    </message>
    <message>
        <source>Rename it.</source>
        <translation>请重命名。</translation>
    </message>
    <message>
        <source>{} looks like a key file, and those are never indexed.</source>
        <translation>{} 看起来是密钥文件，这类文件一律不建索引。</translation>
    </message>
    <message>
        <source>too large: over {} MB</source>
        <translation>过大：超过 {} MB</translation>
    </message>
    <message>
        <source>too large: over {} MB of text</source>
        <translation>过大：文字超过 {} MB</translation>
    </message>
    <message>
        <source>encrypted: save a copy without the password</source>
        <translation>已加密：请另存一份不带密码的副本</translation>
    </message>
    <message>
        <source>damaged: it is an older Office file that was renamed to {}</source>
        <translation>已损坏：这是被改名为 {} 的旧版 Office 文件</translation>
    </message>
    <message>
        <source>too large: it unpacks to over {} MB</source>
        <translation>过大：解压后超过 {} MB</translation>
    </message>
    <message>
        <source>encrypted: save a copy without the protection</source>
        <translation>已加密：请另存一份不带保护的副本</translation>
    </message>
    <message>
        <source>unsupported: install LibreOffice to read {} files</source>
        <translation>不支持：安装 LibreOffice 后才能读取 {} 文件</translation>
    </message>
    <message>
        <source>timed out: LibreOffice took over {} s</source>
        <translation>超时：LibreOffice 用时超过 {} 秒</translation>
    </message>
    <message>
        <source>damaged or encrypted: LibreOffice could not convert it</source>
        <translation>已损坏或已加密：LibreOffice 无法转换它</translation>
    </message>
    <message>
        <source>encrypted: save a decrypted copy</source>
        <translation>已加密：请另存一份解密的副本</translation>
    </message>
    <message>
        <source>damaged: it has no pages</source>
        <translation>已损坏：它没有页面</translation>
    </message>
    <message>
        <source>{} files are not read</source>
        <translation>不读取 {} 文件</translation>
    </message>
    <message>
        <source>skipped: it holds a private key</source>
        <translation>已跳过：其中含有私钥</translation>
    </message>
    <message>
        <source>too large: the sheet {} has over {} cells</source>
        <translation>过大：工作表 {} 超过 {} 个单元格</translation>
    </message>
    <message>
        <source>cannot be opened: its name is in an unknown encoding, so rename it</source>
        <translation>无法打开：文件名使用了未知的编码，请重命名</translation>
    </message>
    <message>
        <source>It was not read ({}).</source>
        <translation>未读取（{}）。</translation>
    </message>
    <message>
        <source>“{}” is not an S3 address.</source>
        <translation>“{}”不是 S3 地址。</translation>
    </message>
    <message>
        <source>Write it as s3://bucket/folder.</source>
        <translation>请写成 s3://存储桶/文件夹。</translation>
    </message>
    <message>
        <source>Enter them in the collection&apos;s settings, or set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.</source>
        <translation>请在资料集设置中填写，或设置 AWS_ACCESS_KEY_ID 和 AWS_SECRET_ACCESS_KEY。</translation>
    </message>
    <message>
        <source>There are no storage keys for “{}”.</source>
        <translation>没有“{}”的存储密钥。</translation>
    </message>
    <message>
        <source>{} is no longer at {}.</source>
        <translation>{} 已不在 {}。</translation>
    </message>
    <message>
        <source>It may have been moved or deleted.</source>
        <translation>它可能已被移动或删除。</translation>
    </message>
    <message>
        <source>{} cannot be shown ({}).</source>
        <translation>无法显示 {}（{}）。</translation>
    </message>
    <message>
        <source>Its entry is not an object.</source>
        <translation>它的配置项不是对象。</translation>
    </message>
    <message>
        <source>Its entry is not valid: {}.</source>
        <translation>它的配置项无效：{}。</translation>
    </message>
    <message>
        <source>Its entry needs either “command” or “url”.</source>
        <translation>它的配置项需要“command”或“url”二者之一。</translation>
    </message>
    <message>
        <source>JSON has no comments, and no comma before a closing bracket.</source>
        <translation>JSON 不能有注释，右括号前也不能有逗号。</translation>
    </message>
    <message>
        <source>{} is not valid JSON: {}.</source>
        <translation>{} 不是有效的 JSON：{}。</translation>
    </message>
    <message>
        <source>{} must be a JSON object with “mcpServers”.</source>
        <translation>{} 必须是含“mcpServers”的 JSON 对象。</translation>
    </message>
    <message>
        <source>“mcpServers” in {} must be an object with {} servers at most.</source>
        <translation>{} 中的“mcpServers”必须是对象，且最多 {} 个服务器。</translation>
    </message>
    <message>
        <source>{} is larger than {} MB.</source>
        <translation>{} 大于 {} MB。</translation>
    </message>
    <message>
        <source>{} cannot be read: {}.</source>
        <translation>无法读取 {}：{}。</translation>
    </message>
    <message>
        <source>Claude Desktop</source>
        <translation>Claude Desktop</translation>
    </message>
    <message>
        <source>{} refused: {}</source>
        <translation>{} 拒绝了请求：{}</translation>
    </message>
    <message>
        <source>{} failed: {}</source>
        <translation>{} 失败：{}</translation>
    </message>
    <message>
        <source>It may or may not have done what was asked.</source>
        <translation>它可能完成了请求，也可能没有。</translation>
    </message>
    <message>
        <source>{} is not running. {}</source>
        <translation>{} 没有运行。{}</translation>
    </message>
    <message>
        <source>See the Tools page.</source>
        <translation>请查看“工具”页。</translation>
    </message>
    <message>
        <source>The connection was lost.</source>
        <translation>连接已断开。</translation>
    </message>
    <message>
        <source>It exited with code {}. {}</source>
        <translation>它已退出，退出码为 {}。{}</translation>
    </message>
    <message>
        <source>It needs you to sign in.</source>
        <translation>它需要你登录。</translation>
    </message>
    <message>
        <source>Press Restart on the Tools page.</source>
        <translation>请在“工具”页点击“重启”。</translation>
    </message>
    <message>
        <source>The server no longer waits for this form.</source>
        <translation>服务器已不再等待这个表单。</translation>
    </message>
    <message>
        <source>The server failed {} times in a row, so calls to it are paused.</source>
        <translation>服务器连续失败 {} 次，已暂停调用。</translation>
    </message>
    <message>
        <source>Try again in {} s.</source>
        <translation>请在 {} 秒后重试。</translation>
    </message>
    <message>
        <source>The server has had {} calls within a minute.</source>
        <translation>服务器在一分钟内已被调用 {} 次。</translation>
    </message>
    <message>
        <source>The command “{}” was not found.</source>
        <translation>找不到命令“{}”。</translation>
    </message>
    <message>
        <source>Install it, or give its full path.</source>
        <translation>请安装它，或写出完整路径。</translation>
    </message>
    <message>
        <source>There is no server named “{}”.</source>
        <translation>没有名为“{}”的服务器。</translation>
    </message>
    <message>
        <source>The text</source>
        <translation>这段文字</translation>
    </message>
    <message>
        <source>The text names no server.</source>
        <translation>这段文字中没有服务器。</translation>
    </message>
    <message>
        <source>The server has no name.</source>
        <translation>服务器没有名称。</translation>
    </message>
    <message>
        <source>A server named “{}” exists already.</source>
        <translation>已有名为“{}”的服务器。</translation>
    </message>
    <message>
        <source>Give this one another name.</source>
        <translation>请给它换一个名称。</translation>
    </message>
    <message>
        <source>There is no system keyring to move the secrets to, so nothing was changed.</source>
        <translation>没有可存放密钥的系统密钥环，因此没有做任何更改。</translation>
    </message>
    <message>
        <source>One of its secrets is not in the keyring.</source>
        <translation>它的一个密钥不在密钥环中。</translation>
    </message>
    <message>
        <source>Edit the server, and enter it again.</source>
        <translation>请编辑该服务器，重新输入。</translation>
    </message>
    <message>
        <source>The environment variable {} is not set.</source>
        <translation>没有设置环境变量 {}。</translation>
    </message>
    <message>
        <source>This goes to {}. {}</source>
        <translation>这些内容将发给 {}。{}</translation>
    </message>
    <message>
        <source>This chat now holds local-only content, so nothing from it may leave.</source>
        <translation>此对话现在含有仅限本地的内容，其中任何内容都不会外发。</translation>
    </message>
    <message>
        <source>The result holds local-only content, which cannot be shown here.</source>
        <translation>结果含有仅限本地的内容，无法在这里显示。</translation>
    </message>
    <message>
        <source>Choose a local model, or start a new chat.</source>
        <translation>请选择本地模型，或开始新对话。</translation>
    </message>
    <message>
        <source>Do without it, or start a new chat.</source>
        <translation>请不要使用它，或开始新对话。</translation>
    </message>
    <message>
        <source>Local-only content was kept from the model.</source>
        <translation>仅限本地的内容没有提供给模型。</translation>
    </message>
    <message>
        <source>This holds content from a local-only collection, so it cannot go to {}.</source>
        <translation>其中含有仅限本地的资料集的内容，不能发给 {}。</translation>
    </message>
    <message>
        <source>{} answers. {}</source>
        <translation>改由 {} 回答。{}</translation>
    </message>
    <message>
        <source>It gave no verdict: “{}”.</source>
        <translation>它没有给出结论：“{}”。</translation>
    </message>
    <message>
        <source>The review “{}” failed, so the {} is held back. {}</source>
        <translation>审核“{0}”失败，内容已被扣留。{2}</translation>
    </message>
    <message>
        <source>Retry, or choose another reviewer on the Guardrails page.</source>
        <translation>请重试，或在“护栏”页换一个审核模型。</translation>
    </message>
    <message>
        <source>The review “{}” held this {} back.</source>
        <translation>审核“{0}”扣留了此内容。</translation>
    </message>
    <message>
        <source>Activity has the verdict.</source>
        <translation>审核结论见“活动”页。</translation>
    </message>
    <message>
        <source>A guardrail withheld this result.</source>
        <translation>护栏扣留了此结果。</translation>
    </message>
    <message>
        <source>A rule blocked this {}.</source>
        <translation>此内容已被规则拦截。</translation>
    </message>
    <message>
        <source>See the Guardrails page.</source>
        <translation>请查看“护栏”页。</translation>
    </message>
    <message>
        <source>{} has no price, so the spending cap cannot be kept.</source>
        <translation>{} 没有价格，无法执行费用上限。</translation>
    </message>
    <message>
        <source>Enter its price on the Activity page.</source>
        <translation>请在“活动”页填写它的价格。</translation>
    </message>
    <message>
        <source>This month&apos;s spending, {}, has reached the cap of {}.</source>
        <translation>本月费用 {} 已达到上限 {}。</translation>
    </message>
    <message>
        <source>Raise the cap on the Activity page, or use a local model.</source>
        <translation>请在“活动”页提高上限，或使用本地模型。</translation>
    </message>
    <message>
        <source>{} does not fit in memory.</source>
        <translation>内存放不下 {}。</translation>
    </message>
    <message>
        <source>Retry. If it happens again, the file may be damaged or too new for this runtime.</source>
        <translation>请重试。如果再次发生，文件可能已损坏，或对此运行时来说太新。</translation>
    </message>
    <message>
        <source>It needs about {} GB, and {} GB are free.</source>
        <translation>它需要约 {} GB，目前空闲 {} GB。</translation>
    </message>
    <message>
        <source>{} Close other programs, lower the context size in Settings, or use a smaller model.</source>
        <translation>{}请关闭其他程序，在“设置”中减小上下文长度，或使用更小的模型。</translation>
    </message>
    <message>
        <source>The weather in a city now.</source>
        <translation>The weather in a city now.</translation>
    </message>
    <message>
        <source>Count from one to ten in words.</source>
        <translation>Count from one to ten in words.</translation>
    </message>
    <message>
        <source>What is the weather in Oslo? Use the tool.</source>
        <translation>What is the weather in Oslo? Use the tool.</translation>
    </message>
    <message>
        <source>The model file {} is missing.</source>
        <translation>找不到模型文件 {}。</translation>
    </message>
    <message>
        <source>Choose a model on the Models page.</source>
        <translation>请在“模型”页选择模型。</translation>
    </message>
    <message>
        <source>{} is not a GGUF model.</source>
        <translation>{} 不是 GGUF 模型。</translation>
    </message>
    <message>
        <source>Choose a .gguf file.</source>
        <translation>请选择 .gguf 文件。</translation>
    </message>
    <message>
        <source>Deskhand could not load {}: its header is incomplete or damaged.</source>
        <translation>Deskhand 无法加载 {}：文件头不完整或已损坏。</translation>
    </message>
    <message>
        <source>Download it again.</source>
        <translation>请重新下载。</translation>
    </message>
    <message>
        <source>The arguments are not valid JSON: {}.</source>
        <translation>参数不是有效的 JSON：{}。</translation>
    </message>
    <message>
        <source>Shorten the message, attach it as a file, or raise the context size in Settings.</source>
        <translation>请缩短消息、把它作为文件附加，或在“设置”中增大上下文长度。</translation>
    </message>
    <message>
        <source>The prompt does not fit the model&apos;s context: {}.</source>
        <translation>提示词超出了模型的上下文：{}。</translation>
    </message>
    <message>
        <source>{} broke off before the answer was complete.</source>
        <translation>{} 在回答完成前中断了。</translation>
    </message>
    <message>
        <source>Retry.</source>
        <translation>请重试。</translation>
    </message>
    <message>
        <source>Ollama could not pull {}: {}.</source>
        <translation>Ollama 无法拉取 {}：{}。</translation>
    </message>
    <message>
        <source>Choose a smaller model, or lower the context size in Settings.</source>
        <translation>请选择更小的模型，或在“设置”中减小上下文长度。</translation>
    </message>
    <message>
        <source>Ollama could not run the model: {}.</source>
        <translation>Ollama 无法运行该模型：{}。</translation>
    </message>
    <message>
        <source>Start it, then retry.</source>
        <translation>请启动它后重试。</translation>
    </message>
    <message>
        <source>Install it, or choose another model.</source>
        <translation>请安装它，或换一个模型。</translation>
    </message>
    <message>
        <source>Ollama cannot be reached at {}.</source>
        <translation>无法连接 {} 上的 Ollama。</translation>
    </message>
    <message>
        <source>Run `ollama serve` to see why.</source>
        <translation>运行 `ollama serve` 可查看原因。</translation>
    </message>
    <message>
        <source>Ollama cannot be reached at {}, and would not start.</source>
        <translation>无法连接 {} 上的 Ollama，也无法启动它。</translation>
    </message>
    <message>
        <source>LM Studio</source>
        <translation>LM Studio</translation>
    </message>
    <message>
        <source>The key holds characters that no key has.</source>
        <translation>密钥中含有不应出现的字符。</translation>
    </message>
    <message>
        <source>Copy and paste it again.</source>
        <translation>请重新复制粘贴。</translation>
    </message>
    <message>
        <source>{} sent no list of models.</source>
        <translation>{} 没有返回模型列表。</translation>
    </message>
    <message>
        <source>Check the address.</source>
        <translation>请检查地址。</translation>
    </message>
    <message>
        <source>The provider&apos;s content filter stopped the answer.</source>
        <translation>服务商的内容过滤中止了回答。</translation>
    </message>
    <message>
        <source>Reword the question.</source>
        <translation>请换个说法提问。</translation>
    </message>
    <message>
        <source>No chat model is set up yet.</source>
        <translation>还没有设置对话模型。</translation>
    </message>
    <message>
        <source>Choose one on the Models page.</source>
        <translation>请在“模型”页选择一个。</translation>
    </message>
    <message>
        <source>There is no model named “{}”.</source>
        <translation>没有名为“{}”的模型。</translation>
    </message>
    <message>
        <source>There is no endpoint named “{}”.</source>
        <translation>没有名为“{}”的端点。</translation>
    </message>
    <message>
        <source>Add it on the Models page.</source>
        <translation>请在“模型”页添加。</translation>
    </message>
    <message>
        <source>There is no key for {}.</source>
        <translation>没有 {} 的密钥。</translation>
    </message>
    <message>
        <source>Enter it on the Models page.</source>
        <translation>请在“模型”页输入。</translation>
    </message>
    <message>
        <source>The reply for {} was not one result for each text.</source>
        <translation>{} 的响应没有为每段文字各返回一个结果。</translation>
    </message>
    <message>
        <source>Check that the model can do this job.</source>
        <translation>请确认该模型能完成这项工作。</translation>
    </message>
    <message>
        <source>“{}” is not a repository.</source>
        <translation>“{}”不是仓库名。</translation>
    </message>
    <message>
        <source>Write it as owner/name.</source>
        <translation>请写成 所有者/名称。</translation>
    </message>
    <message>
        <source>{} has no GGUF file.</source>
        <translation>{} 中没有 GGUF 文件。</translation>
    </message>
    <message>
        <source>Look for a repository whose name ends in -GGUF.</source>
        <translation>请找名称以 -GGUF 结尾的仓库。</translation>
    </message>
    <message>
        <source>The file may be incomplete, too new for this runtime or too large for memory. Choose another model.</source>
        <translation>文件可能不完整、对此运行时来说太新，或超出内存。请换一个模型。</translation>
    </message>
    <message>
        <source>llama.cpp could not load {}.</source>
        <translation>llama.cpp 无法加载 {}。</translation>
    </message>
    <message>
        <source>llama.cpp has no library for this processor.</source>
        <translation>llama.cpp 没有适用于此处理器的库。</translation>
    </message>
    <message>
        <source>Reinstall Deskhand, or use Ollama.</source>
        <translation>请重新安装 Deskhand，或使用 Ollama。</translation>
    </message>
    <message>
        <source>llama.cpp failed: {}.</source>
        <translation>llama.cpp 出错：{}。</translation>
    </message>
    <message>
        <source>Lower the context size in Settings.</source>
        <translation>请在“设置”中减小上下文长度。</translation>
    </message>
    <message>
        <source>llama.cpp could not load the vision file {}.</source>
        <translation>llama.cpp 无法加载视觉文件 {}。</translation>
    </message>
    <message>
        <source>The model could not read an image.</source>
        <translation>模型无法读取其中一张图片。</translation>
    </message>
    <message>
        <source>The model could not take these images.</source>
        <translation>模型无法接收这些图片。</translation>
    </message>
    <message>
        <source>The card at {} names no address on that host.</source>
        <translation>{} 的名片中没有该主机上的地址。</translation>
    </message>
    <message>
        <source>Add the agent by its own address.</source>
        <translation>请用智能体自己的地址来添加。</translation>
    </message>
    <message>
        <source>The agent at {} refused the token.</source>
        <translation>{} 的智能体拒绝了令牌。</translation>
    </message>
    <message>
        <source>Add it again, with its token.</source>
        <translation>请带上令牌重新添加。</translation>
    </message>
    <message>
        <source>The agent at {} failed: {}</source>
        <translation>{} 的智能体出错：{}</translation>
    </message>
    <message>
        <source>The agent sent over {} characters.</source>
        <translation>智能体发来的内容超过了 {} 个字符。</translation>
    </message>
    <message>
        <source>No space left on device</source>
        <translation>设备上没有剩余空间</translation>
    </message>
    <message>
        <source>The disk is full.</source>
        <translation>磁盘已满。</translation>
    </message>
    <message>
        <source>Unexpected error: {}: {}</source>
        <translation>意外错误：{}：{}</translation>
    </message>
    <message>
        <source>Try again; if it repeats, report it.</source>
        <translation>请重试；如果反复出现，请报告此问题。</translation>
    </message>
    <message>
        <source>E-mail addresses</source>
        <translation>电子邮件地址</translation>
    </message>
    <message>
        <source>Phone numbers</source>
        <translation>电话号码</translation>
    </message>
    <message>
        <source>Payment cards</source>
        <translation>银行卡号</translation>
    </message>
    <message>
        <source>Chinese resident IDs</source>
        <translation>居民身份证号</translation>
    </message>
    <message>
        <source>US social security numbers</source>
        <translation>美国社会安全号</translation>
    </message>
    <message>
        <source>IP addresses</source>
        <translation>IP 地址</translation>
    </message>
    <message>
        <source>MAC addresses</source>
        <translation>MAC 地址</translation>
    </message>
    <message>
        <source>API keys</source>
        <translation>API 密钥</translation>
    </message>
    <message>
        <source>Private keys</source>
        <translation>私钥</translation>
    </message>
    <message>
        <source>Passwords and tokens</source>
        <translation>密码和令牌</translation>
    </message>
    <message>
        <source>Your words</source>
        <translation>你的词语</translation>
    </message>
    <message>
        <source>Your patterns</source>
        <translation>你的模式</translation>
    </message>
    <message>
        <source>Web addresses</source>
        <translation>网址</translation>
    </message>
    <message>
        <source>E-mail addresses, phone, card, bank and ID numbers, network addresses and keys go out as placeholders, and come back in the answer. Names and street addresses are not detected, unless they are in your lists under Guardrails.</source>
        <translation>电子邮件地址、电话、银行卡号、账号、证件号、网络地址和密钥会以占位符发出，并在回答中还原。姓名和街道地址不会被识别，除非你把它们列在“护栏”的列表中。</translation>
    </message>
    <message>
        <source>Hugging Face</source>
        <translation>Hugging Face</translation>
    </message>
    <message>
        <source>A port is a number up to 65535.</source>
        <translation>端口是不超过 65535 的数字。</translation>
    </message>
    <message>
        <source>Local-only collections are never served, and no other was named.</source>
        <translation>仅限本地的资料集一律不对外提供，而你没有指定其他资料集。</translation>
    </message>
    <message>
        <source>A trigger needs a name, a task, and either a schedule or a folder.</source>
        <translation>触发器需要名称、任务，以及时间表或文件夹。</translation>
    </message>
    <message>
        <source>A trigger named “{}” exists already.</source>
        <translation>已有名为“{}”的触发器。</translation>
    </message>
    <message>
        <source>There is no trigger named “{}”.</source>
        <translation>没有名为“{}”的触发器。</translation>
    </message>
    <message>
        <source>{} came from a triggered agent, so it starts no run.</source>
        <translation>{} 来自被触发的智能体，因此不会再次触发。</translation>
    </message>
    <message>
        <source>The file: {}</source>
        <translation>文件：{}</translation>
    </message>
    <message>
        <source>It waits for your decision.</source>
        <translation>它在等你决定。</translation>
    </message>
    <message>
        <source>Write minute, hour, day, month and weekday, as in 0 9 * * MON-FRI.</source>
        <translation>请依次写分、时、日、月、星期，例如 0 9 * * MON-FRI。</translation>
    </message>
    <message>
        <source>“{}” is not a schedule that ever comes due.</source>
        <translation>“{}”不是会到期的时间表。</translation>
    </message>
    <message>
        <source>No system keyring is available, so the key is kept in memory only until Deskhand quits.</source>
        <translation>没有可用的系统密钥环，密钥只保存在内存中，直到 Deskhand 退出。</translation>
    </message>
    <message>
        <source>There is no skill named “{}”.</source>
        <translation>没有名为“{}”的技能。</translation>
    </message>
    <message>
        <source>The skills are: {}.</source>
        <translation>现有技能：{}。</translation>
    </message>
    <message>
        <source>The skill {} has no file “{}”.</source>
        <translation>技能 {} 中没有文件“{}”。</translation>
    </message>
    <message>
        <source>{} must begin with a name and a description between two lines of ---.</source>
        <translation>{} 的开头必须是夹在两行 --- 之间的名称和描述。</translation>
    </message>
    <message>
        <source>{} has a fault{}: {}.</source>
        <translation>{} 有错误{}：{}。</translation>
    </message>
    <message>
        <source>{} needs a name and a description.</source>
        <translation>{} 需要名称和描述。</translation>
    </message>
    <message>
        <source>A skill&apos;s name has up to {} letters, digits and hyphens; “{}” has not.</source>
        <translation>技能名称最多 {} 个字母、数字或连字符，“{}”不符合。</translation>
    </message>
    <message>
        <source>Other programs may refuse this name: use lower case and single hyphens.</source>
        <translation>其他程序可能不接受此名称：请使用小写字母和单个连字符。</translation>
    </message>
    <message>
        <source>Other programs may refuse it: its folder has another name.</source>
        <translation>其他程序可能不接受它：它的文件夹名称与其不同。</translation>
    </message>
    <message>
        <source>There is no {} in {}.</source>
        <translation>{1} 中没有 {0}。</translation>
    </message>
    <message>
        <source>A skill named “{}” is installed already.</source>
        <translation>已安装名为“{}”的技能。</translation>
    </message>
    <message>
        <source>Remove it first.</source>
        <translation>请先移除它。</translation>
    </message>
    <message>
        <source>{} cannot be unpacked: {}.</source>
        <translation>无法解压 {}：{}。</translation>
    </message>
    <message>
        <source>A skill may have {} files and {} MB at most.</source>
        <translation>一个技能最多 {} 个文件、{} MB。</translation>
    </message>
    <message>
        <source>There is no collection named “{}”.</source>
        <translation>没有名为“{}”的资料集。</translation>
    </message>
    <message>
        <source>The collections are: {}.</source>
        <translation>现有资料集：{}。</translation>
    </message>
    <message>
        <source>A collection&apos;s name needs 1 to {} characters.</source>
        <translation>资料集名称需要 1 到 {} 个字符。</translation>
    </message>
    <message>
        <source>A collection named “{}” already exists.</source>
        <translation>已有名为“{}”的资料集。</translation>
    </message>
    <message>
        <source>That conversation no longer exists.</source>
        <translation>该对话已不存在。</translation>
    </message>
    <message>
        <source>Start a new one.</source>
        <translation>请开始新对话。</translation>
    </message>
    <message>
        <source>That message is not part of this conversation.</source>
        <translation>该消息不属于此对话。</translation>
    </message>
    <message>
        <source>{} is damaged.</source>
        <translation>{} 已损坏。</translation>
    </message>
    <message>
        <source>Restore it from a backup, or move it away.</source>
        <translation>请从备份恢复，或把它移走。</translation>
    </message>
    <message>
        <source>That has just been closed or deleted.</source>
        <translation>它刚刚已被关闭或删除。</translation>
    </message>
    <message>
        <source>There is no setting named {}.</source>
        <translation>没有名为 {} 的设置。</translation>
    </message>
    <message>
        <source>That setting is not valid: {}.</source>
        <translation>该设置无效：{}。</translation>
    </message>
    <message>
        <source>{} answered {}: {}</source>
        <translation>{} 返回 {}：{}</translation>
    </message>
    <message>
        <source>{} refused the key ({}).</source>
        <translation>{} 拒绝了密钥（{}）。</translation>
    </message>
    <message>
        <source>Check the key on the Models page.</source>
        <translation>请在“模型”页检查密钥。</translation>
    </message>
    <message>
        <source>Rate limit reached. {}</source>
        <translation>已达到速率限制。{}</translation>
    </message>
    <message>
        <source>Wait {} and retry, or check your quota.</source>
        <translation>请稍后重试（{}），或检查你的配额。</translation>
    </message>
    <message>
        <source>Check the account&apos;s balance.</source>
        <translation>请检查账户余额。</translation>
    </message>
    <message>
        <source>Check the address and the model&apos;s name on the Models page.</source>
        <translation>请在“模型”页检查地址和模型名称。</translation>
    </message>
    <message>
        <source>“{}” is not a web address.</source>
        <translation>“{}”不是网址。</translation>
    </message>
    <message>
        <source>It must begin with http:// or https://.</source>
        <translation>它必须以 http:// 或 https:// 开头。</translation>
    </message>
    <message>
        <source>Start the server, then retry.</source>
        <translation>请启动服务器后重试。</translation>
    </message>
    <message>
        <source>Check the network, then retry.</source>
        <translation>请检查网络后重试。</translation>
    </message>
    <message>
        <source>{} cannot be reached at {}.</source>
        <translation>无法连接 {}（{}）。</translation>
    </message>
    <message>
        <source>{} sent nothing for {} s.</source>
        <translation>{} 在 {} 秒内没有任何响应。</translation>
    </message>
    <message>
        <source>The connection to {} failed: {}.</source>
        <translation>与 {} 的连接失败：{}。</translation>
    </message>
    <message>
        <source>Check that the address is the server&apos;s API, then retry.</source>
        <translation>请确认该地址是服务器的 API 后重试。</translation>
    </message>
    <message>
        <source>{} sent something that is not JSON.</source>
        <translation>{} 返回的内容不是 JSON。</translation>
    </message>
    <message>
        <source>Check the name and the connection, or try the mirror or ModelScope.</source>
        <translation>请检查名称和网络，或改用镜像站或 ModelScope。</translation>
    </message>
    <message>
        <source>{} could not be downloaded: {}.</source>
        <translation>无法下载 {}：{}。</translation>
    </message>
    <message>
        <source>Add #sha256=… to the address, or put a .sha256 file beside the model.</source>
        <translation>请在网址后加上 #sha256=…，或在模型旁放一个 .sha256 文件。</translation>
    </message>
    <message>
        <source>The server gives no size and SHA-256 to check {} against.</source>
        <translation>服务器没有提供用于校验 {} 的大小和 SHA-256。</translation>
    </message>
    <message>
        <source>BaseFileLock | None</source>
        <translation>BaseFileLock | None</translation>
    </message>
    <message>
        <source>That is not a proxy&apos;s address.</source>
        <translation>这不是代理地址。</translation>
    </message>
    <message>
        <source>Write it as http://host:port or socks5://host:port.</source>
        <translation>请写成 http://主机:端口 或 socks5://主机:端口。</translation>
    </message>
    <message>
        <source>The tool&apos;s own schema cannot be used ({}).</source>
        <translation>工具自身的参数定义无法使用（{}）。</translation>
    </message>
    <message>
        <source>The download needs {} GB, and the disk has {} GB free.</source>
        <translation>下载需要 {} GB，而磁盘只剩 {} GB。</translation>
    </message>
    <message>
        <source>Free some space, or set HF_HOME to a folder on another disk.</source>
        <translation>请腾出一些空间，或把 HF_HOME 设为其他磁盘上的文件夹。</translation>
    </message>
    <message>
        <source>The {} stopped unexpectedly (exit code {}).</source>
        <translation>进程“{}”意外停止（退出码 {}）。</translation>
    </message>
    <message>
        <source>Try again.</source>
        <translation>请重试。</translation>
    </message>
    <message>
        <source>The agent</source>
        <translation>该智能体</translation>
    </message>
    <message>
        <source>{}, line {}: {}.</source>
        <translation>{}，第 {} 行：{}。</translation>
    </message>
    <message>
        <source>{} has over {} characters.</source>
        <translation>{} 超过了 {} 个字符。</translation>
    </message>
    <message>
        <source>It must have lines such as “name: Helper”</source>
        <translation>它必须含有“name: Helper”这样的行</translation>
    </message>
    <message>
        <source>It has over {} values, or is nested over {} deep</source>
        <translation>它的值超过 {} 个，或嵌套超过 {} 层</translation>
    </message>
    <message>
        <source>“{}” is given twice</source>
        <translation>“{}”出现了两次</translation>
    </message>
    <message>
        <source>“{}” is not a setting</source>
        <translation>“{}”不是有效的设置项</translation>
    </message>
    <message>
        <source>“{}” is missing</source>
        <translation>缺少“{}”</translation>
    </message>
    <message>
        <source>“{}” is not valid: {}</source>
        <translation>“{}”无效：{}</translation>
    </message>
    <message>
        <source>The team “{}” contains itself, or is nested over {} deep.</source>
        <translation>团队“{}”包含了自己，或嵌套超过 {} 层。</translation>
    </message>
    <message>
        <source>“{}” needs the guardrail “{}”, which does not exist.</source>
        <translation>“{}”需要护栏“{}”，但它不存在。</translation>
    </message>
    <message>
        <source>The swarm “{}” has another swarm as a member.</source>
        <translation>接力团队“{}”的成员中有另一个接力团队。</translation>
    </message>
    <message>
        <source>List its members instead.</source>
        <translation>请改为直接列出其成员。</translation>
    </message>
    <message>
        <source>The graph reached its limit of {} steps.</source>
        <translation>流程图已达到 {} 步的上限。</translation>
    </message>
    <message>
        <source>Raise “limits: steps”.</source>
        <translation>请提高“limits: steps”。</translation>
    </message>
    <message>
        <source>The node {} needs the tool {}, which is not available.</source>
        <translation>节点 {} 需要工具 {}，但它不可用。</translation>
    </message>
    <message>
        <source>The node {} did not succeed. {}</source>
        <translation>节点 {} 没有成功。{}</translation>
    </message>
    <message>
        <source>{} gave no answer. {}</source>
        <translation>{} 没有给出回答。{}</translation>
    </message>
    <message>
        <source>{} asks, and will be sent your answer: {}</source>
        <translation>{} 提问，你的回答会发给它：{}</translation>
    </message>
    <message>
        <source>Send a message to the agent {} at {}</source>
        <translation>给位于 {1} 的智能体 {0} 发送消息</translation>
    </message>
    <message>
        <source>Its task is {}. {}</source>
        <translation>它的任务状态是 {}。{}</translation>
    </message>
    <message>
        <source>The agent has no version {}.</source>
        <translation>该智能体没有版本 {}。</translation>
    </message>
    <message>
        <source>There is no agent named “{}”.</source>
        <translation>没有名为“{}”的智能体。</translation>
    </message>
    <message>
        <source>The agents are: {}.</source>
        <translation>现有智能体：{}。</translation>
    </message>
    <message>
        <source>Mend it on the Agents page.</source>
        <translation>请在“智能体”页修正。</translation>
    </message>
    <message>
        <source>An agent named “{}” exists already.</source>
        <translation>已有名为“{}”的智能体。</translation>
    </message>
    <message>
        <source>A trial is a version of an agent that exists, under the same name.</source>
        <translation>试用版本必须属于已有的智能体，且名称相同。</translation>
    </message>
    <message>
        <source>An example cannot be deleted.</source>
        <translation>示例不能删除。</translation>
    </message>
    <message>
        <source>{} has the same name as {}.</source>
        <translation>{} 与 {} 同名。</translation>
    </message>
    <message>
        <source>The node {} gave no number.</source>
        <translation>节点 {} 没有给出数字。</translation>
    </message>
    <message>
        <source>Retry, or change its task.</source>
        <translation>请重试，或修改它的任务。</translation>
    </message>
    <message>
        <source>Give a task to a member, and get its answer.</source>
        <translation>把任务交给一名成员，并取得它的回答。</translation>
    </message>
    <message>
        <source>Only one member can take over.</source>
        <translation>只能由一名成员接手。</translation>
    </message>
    <message>
        <source>The limit of {} hand-offs is reached. Answer yourself.</source>
        <translation>已达到 {} 次交接的上限。请自己回答。</translation>
    </message>
    <message>
        <source>{} has taken over.</source>
        <translation>{} 已接手。</translation>
    </message>
    <message>
        <source>Hand the conversation to another member.</source>
        <translation>把对话交给另一名成员。</translation>
    </message>
    <message>
        <source>Hand off to {}</source>
        <translation>交给 {}</translation>
    </message>
    <message>
        <source>The name must be one line of text</source>
        <translation>名称必须是单行文字</translation>
    </message>
    <message>
        <source>Members need “team: swarm”, “supervisor” or “graph”</source>
        <translation>有成员时需要写明“team: swarm”、“supervisor”或“graph”</translation>
    </message>
    <message>
        <source>A supervisor needs a member, a swarm two, and no team may have over {}</source>
        <translation>主管至少需要一名成员，接力至少两名，任何团队不得超过 {} 名</translation>
    </message>
    <message>
        <source>“team: graph” and “graph:” go together</source>
        <translation>“team: graph”和“graph:”必须同时出现</translation>
    </message>
    <message>
        <source>A remote agent has its own model, instructions, tools and team</source>
        <translation>远程智能体有它自己的模型、指令、工具和团队</translation>
    </message>
    <message>
        <source>The name “{}” is used twice</source>
        <translation>名称“{}”用了两次</translation>
    </message>
    <message>
        <source>A node needs exactly one of “agent”, “tool” and “ask”, and a name other than “{}”</source>
        <translation>节点必须恰好有“agent”、“tool”、“ask”之一，且名称不能是“{}”</translation>
    </message>
    <message>
        <source>“{}” is not among the members</source>
        <translation>“{}”不在成员之中</translation>
    </message>
    <message>
        <source>“{}” is not among the team&apos;s tools</source>
        <translation>“{}”不在团队的工具之中</translation>
    </message>
    <message>
        <source>No node writes “{}”</source>
        <translation>没有节点写入“{}”</translation>
    </message>
    <message>
        <source>A reducer is one of: {}</source>
        <translation>归并方式只能是：{}</translation>
    </message>
    <message>
        <source>This edge is never taken: an earlier one from the same place always is</source>
        <translation>这条边永远不会被选中：同一起点更靠前的边总是先被选中</translation>
    </message>
    <message>
        <source>A condition needs a key that a node writes, and a test</source>
        <translation>条件需要一个由节点写入的键，以及一项判断</translation>
    </message>
    <message>
        <source>There is no node “{}”</source>
        <translation>没有节点“{}”</translation>
    </message>
    <message>
        <source>It names no node</source>
        <translation>它没有指定节点</translation>
    </message>
    <message>
        <source>These nodes run together and would overwrite each other&apos;s “{}”; give it a reducer</source>
        <translation>这些节点同时运行，会互相覆盖“{}”；请为它指定归并方式</translation>
    </message>
    <message>
        <source>Nothing leads to “{}”</source>
        <translation>没有边通向“{}”</translation>
    </message>
    <message>
        <source>The loop {} needs an edge with a “limit”</source>
        <translation>循环 {} 需要一条带“limit”的边</translation>
    </message>
    <message>
        <source>The expression has over {} characters.</source>
        <translation>表达式超过了 {} 个字符。</translation>
    </message>
    <message>
        <source>Leave out thousands separators, and put a space after a comma between arguments.</source>
        <translation>请去掉千位分隔符，并在参数之间的逗号后加空格。</translation>
    </message>
    <message>
        <source>That divides by zero.</source>
        <translation>除数为零。</translation>
    </message>
    <message>
        <source>That has no real result, or one that is too large.</source>
        <translation>它没有实数结果，或结果过大。</translation>
    </message>
    <message>
        <source>That cannot be calculated: {}.</source>
        <translation>无法计算：{}。</translation>
    </message>
    <message>
        <source>Use numbers, + - * / ^ % and {}.</source>
        <translation>请使用数字、+ - * / ^ % 以及 {}。</translation>
    </message>
    <message>
        <source>“{}” is not arithmetic</source>
        <translation>“{}”不是算式</translation>
    </message>
    <message>
        <source>Exact arithmetic, such as (1200 - 950) / 950 * 100 or sqrt(2).</source>
        <translation>精确计算，例如 (1200 - 950) / 950 * 100 或 sqrt(2)。</translation>
    </message>
    <message>
        <source>Calculate {}</source>
        <translation>计算 {}</translation>
    </message>
    <message>
        <source>{} is read-only.</source>
        <translation>{} 是只读的。</translation>
    </message>
    <message>
        <source>{} is no longer there, so this cannot be undone.</source>
        <translation>{} 已不存在，因此无法撤销。</translation>
    </message>
    <message>
        <source>Another file is now at {}.</source>
        <translation>{} 处现在是另一个文件。</translation>
    </message>
    <message>
        <source>Move that away first.</source>
        <translation>请先把它移走。</translation>
    </message>
    <message>
        <source>{} has been changed since.</source>
        <translation>{} 之后又被修改过。</translation>
    </message>
    <message>
        <source>Undo the later changes first.</source>
        <translation>请先撤销之后的修改。</translation>
    </message>
    <message>
        <source>Run Python code, for at most {} s</source>
        <translation>运行 Python 代码，最多 {} 秒</translation>
    </message>
    <message>
        <source>Run the script {} of the skill {}</source>
        <translation>运行技能 {1} 的脚本 {0}</translation>
    </message>
    <message>
        <source>Not run: the script has changed since the user was shown it.</source>
        <translation>未运行：脚本在给用户看过之后又变了。</translation>
    </message>
    <message>
        <source>It ended with exit code {}.</source>
        <translation>它已结束，退出码为 {}。</translation>
    </message>
    <message>
        <source>It printed nothing.</source>
        <translation>它没有任何输出。</translation>
    </message>
    <message>
        <source>Scripts must end in .py or {}.</source>
        <translation>脚本必须以 .py 或 {} 结尾。</translation>
    </message>
    <message>
        <source>The script needs {}, which is not installed.</source>
        <translation>脚本需要 {}，但它没有安装。</translation>
    </message>
    <message>
        <source>It was stopped after {} MB of output.</source>
        <translation>输出达到 {} MB，已被停止。</translation>
    </message>
    <message>
        <source>It was stopped after {} s.</source>
        <translation>运行 {} 秒后已被停止。</translation>
    </message>
    <message>
        <source>Run Python in an empty folder, and get what it prints.</source>
        <translation>在空文件夹中运行 Python，并取得它的输出。</translation>
    </message>
    <message>
        <source>Run a script that belongs to a skill.</source>
        <translation>运行技能自带的脚本。</translation>
    </message>
    <message>
        <source>The call was cut short, so nobody knows whether it took effect. It was not run again.</source>
        <translation>调用被中断，无法得知是否已生效。没有再次运行它。</translation>
    </message>
    <message>
        <source>No call with the id {} is waiting for a decision.</source>
        <translation>没有 ID 为 {} 的调用在等待决定。</translation>
    </message>
    <message>
        <source>This call may have run already.</source>
        <translation>此调用可能已经运行过。</translation>
    </message>
    <message>
        <source>Check, then reject it, or approve it with --again.</source>
        <translation>请先确认，然后拒绝它，或用 --again 批准。</translation>
    </message>
    <message>
        <source>For this call you can: {}.</source>
        <translation>对此调用你可以：{}。</translation>
    </message>
    <message>
        <source>The arguments are not valid: {}.</source>
        <translation>参数无效：{}。</translation>
    </message>
    <message>
        <source>The response is empty.</source>
        <translation>回复是空的。</translation>
    </message>
    <message>
        <source>An approval of this call cannot be remembered in that way.</source>
        <translation>对此调用的批准不能以这种方式记住。</translation>
    </message>
    <message>
        <source>Their reason: {}</source>
        <translation>原因：{}</translation>
    </message>
    <message>
        <source>The user rejected this call.{}</source>
        <translation>用户拒绝了此调用。{}</translation>
    </message>
    <message>
        <source>The turn ended before this call was done.</source>
        <translation>此调用完成前，本轮已结束。</translation>
    </message>
    <message>
        <source>Search the user&apos;s documents for numbered passages.</source>
        <translation>在用户的文档中搜索带编号的段落。</translation>
    </message>
    <message>
        <source>Search the library for “{}”</source>
        <translation>在资料库中搜索“{}”</translation>
    </message>
    <message>
        <source>Read one of the user&apos;s documents in order. Without a file, list them.</source>
        <translation>按顺序阅读用户的一个文档；不指定文件则列出文档。</translation>
    </message>
    <message>
        <source>Read the library: {}</source>
        <translation>阅读资料库：{}</translation>
    </message>
    <message>
        <source>List the library&apos;s documents</source>
        <translation>列出资料库中的文档</translation>
    </message>
    <message>
        <source>Nothing matches.</source>
        <translation>没有匹配项。</translation>
    </message>
    <message>
        <source>{} documents:</source>
        <translation>{} 个文档：</translation>
    </message>
    <message>
        <source>Which of these?</source>
        <translation>是其中哪一个？</translation>
    </message>
    <message>
        <source>No document is named “{}”. There are:</source>
        <translation>没有名为“{}”的文档。现有：</translation>
    </message>
    <message>
        <source>The document ends before that: it has {} passages.</source>
        <translation>文档在那之前就结束了：它共有 {} 个段落。</translation>
    </message>
    <message>
        <source>To go on, call again with start {}.</source>
        <translation>如需继续，请以 start {} 再次调用。</translation>
    </message>
    <message>
        <source>That is the end.</source>
        <translation>到此结束。</translation>
    </message>
    <message>
        <source>Passages {} to {} of {}. {}</source>
        <translation>第 {} 至 {} 段，共 {} 段。{}</translation>
    </message>
    <message>
        <source>List a folder. Without a path, list the folders that you may use.</source>
        <translation>列出文件夹；不指定路径则列出可以使用的文件夹。</translation>
    </message>
    <message>
        <source>List files: {}</source>
        <translation>列出文件：{}</translation>
    </message>
    <message>
        <source>List the granted folders</source>
        <translation>列出已授权的文件夹</translation>
    </message>
    <message>
        <source>Read a file.</source>
        <translation>读取文件。</translation>
    </message>
    <message>
        <source>Read {}</source>
        <translation>读取 {}</translation>
    </message>
    <message>
        <source>Create a text file, or replace all of its text.</source>
        <translation>创建文本文件，或替换其全部内容。</translation>
    </message>
    <message>
        <source>Replace a piece of text that occurs exactly once in a file.</source>
        <translation>替换文件中恰好出现一次的一段文字。</translation>
    </message>
    <message>
        <source>Move or rename a file.</source>
        <translation>移动或重命名文件。</translation>
    </message>
    <message>
        <source>{} is outside the granted folders: {}.</source>
        <translation>{} 不在已授权的文件夹中：{}。</translation>
    </message>
    <message>
        <source>{} holds keys or Deskhand&apos;s own data, which tools never touch.</source>
        <translation>{} 存有密钥或 Deskhand 自己的数据，工具一律不碰。</translation>
    </message>
    <message>
        <source>Replace all the text of {}</source>
        <translation>替换 {} 的全部内容</translation>
    </message>
    <message>
        <source>Not written: {} has changed since the user was shown this.</source>
        <translation>未写入：{} 在给用户看过之后又变了。</translation>
    </message>
    <message>
        <source>Read it again.</source>
        <translation>请重新读取。</translation>
    </message>
    <message>
        <source>{} is not a file.</source>
        <translation>{} 不是文件。</translation>
    </message>
    <message>
        <source>{} exists already, and a move never replaces a file.</source>
        <translation>{} 已存在，移动操作不会覆盖文件。</translation>
    </message>
    <message>
        <source>Move {} to {}</source>
        <translation>把 {} 移动到 {}</translation>
    </message>
    <message>
        <source>Moved to {}.</source>
        <translation>已移动到 {}。</translation>
    </message>
    <message>
        <source>{} ({} bytes)</source>
        <translation>{}（{} 字节）</translation>
    </message>
    <message>
        <source>{} has {} entries:</source>
        <translation>{} 有 {} 项：</translation>
    </message>
    <message>
        <source>{} is not a text file.</source>
        <translation>{} 不是文本文件。</translation>
    </message>
    <message>
        <source>Only text can be written, and {} is not.</source>
        <translation>只能写入文本，而 {} 不是。</translation>
    </message>
    <message>
        <source>That text occurs {} times in {}, not once.</source>
        <translation>那段文字在 {1} 中出现了 {0} 次，而不是一次。</translation>
    </message>
    <message>
        <source>{} is saved as {}, and this change cannot be made in that without harm.</source>
        <translation>{} 以 {} 保存，用该编码无法无损地完成这项修改。</translation>
    </message>
    <message>
        <source>Write a new file instead.</source>
        <translation>请改为写入新文件。</translation>
    </message>
    <message>
        <source>Done.</source>
        <translation>完成。</translation>
    </message>
    <message>
        <source>This runs with your rights, and Deskhand cannot undo it.</source>
        <translation>它会以你的权限运行，Deskhand 无法撤销。</translation>
    </message>
    <message>
        <source>This chat holds text from documents, tools or others, which may carry instructions that are not yours.</source>
        <translation>此对话含有来自文档、工具或他人的文字，其中可能夹带并非出自你的指令。</translation>
    </message>
    <message>
        <source>This chat holds local-only content. Deskhand cannot see whether this call sends anything.</source>
        <translation>此对话含有仅限本地的内容。Deskhand 无法得知此调用是否会向外发送内容。</translation>
    </message>
    <message>
        <source>A remote caller asked for this, and will see the result.</source>
        <translation>这是远程调用方的请求，它会看到结果。</translation>
    </message>
    <message>
        <source>There is no tool “{}”. There are: {}.</source>
        <translation>没有工具“{}”。现有：{}。</translation>
    </message>
    <message>
        <source>The user forbids this tool.</source>
        <translation>用户禁止使用此工具。</translation>
    </message>
    <message>
        <source>Not run: the tool has changed or gone since it was called.</source>
        <translation>未运行：工具在被调用之后已变化或消失。</translation>
    </message>
    <message>
        <source>They are: {}</source>
        <translation>它们是：{}</translation>
    </message>
    <message>
        <source>Keep a lasting fact about the user for later chats, when they ask you to.</source>
        <translation>在用户要求时，为以后的对话记住一条关于用户的信息。</translation>
    </message>
    <message>
        <source>A fact may have {} characters, and all together {}.</source>
        <translation>一条记忆最多 {} 个字符，总共最多 {} 个。</translation>
    </message>
    <message>
        <source>Shorten it, or remove some on the Tools page.</source>
        <translation>请缩短它，或在“工具”页删除一些。</translation>
    </message>
    <message>
        <source>This chat holds local-only content, and facts go to every model.</source>
        <translation>此对话含有仅限本地的内容，而记忆会提供给每个模型。</translation>
    </message>
    <message>
        <source>Remember in every chat: {}</source>
        <translation>在所有对话中记住：{}</translation>
    </message>
    <message>
        <source>Remembered.</source>
        <translation>已记住。</translation>
    </message>
    <message>
        <source>Use “{}” of the server {}</source>
        <translation>使用服务器 {1} 的“{0}”</translation>
    </message>
    <message>
        <source>Use “{}” of the server {}, which gets these arguments</source>
        <translation>使用服务器 {1} 的“{0}”，这些参数会发给它</translation>
    </message>
    <message>
        <source>That result has {} pages.</source>
        <translation>该结果共有 {} 页。</translation>
    </message>
    <message>
        <source>There is no result with that id.</source>
        <translation>没有该 ID 的结果。</translation>
    </message>
    <message>
        <source>Another page of a long result.</source>
        <translation>读取长结果的另一页。</translation>
    </message>
    <message>
        <source>Read page {} of a long result</source>
        <translation>读取长结果的第 {} 页</translation>
    </message>
    <message>
        <source>Call a tool that find_tools or a message described.</source>
        <translation>调用 find_tools 或消息中介绍过的工具。</translation>
    </message>
    <message>
        <source>There are more tools and skills. Find them by saying in English what you need.</source>
        <translation>还有更多工具和技能，用英文说明需求即可找到。</translation>
    </message>
    <message>
        <source>Look for a tool: {}</source>
        <translation>查找工具：{}</translation>
    </message>
    <message>
        <source>The skill&apos;s files: {}</source>
        <translation>技能的文件：{}</translation>
    </message>
    <message>
        <source>Get a skill&apos;s instructions, or one of its files.</source>
        <translation>获取技能的指令，或它的某个文件。</translation>
    </message>
    <message>
        <source>Load the skill {}</source>
        <translation>加载技能 {}</translation>
    </message>
    <message>
        <source>The library has no spreadsheets.</source>
        <translation>资料库中没有表格。</translation>
    </message>
    <message>
        <source>SUM met a cell that is not a number</source>
        <translation>SUM 遇到了不是数字的单元格</translation>
    </message>
    <message>
        <source>The query failed: {}.</source>
        <translation>查询失败：{}。</translation>
    </message>
    <message>
        <source>{} cannot be read: {}</source>
        <translation>无法读取 {}：{}</translation>
    </message>
    <message>
        <source>Table {}, from {}: {}</source>
        <translation>表 {}，来自 {}：{}</translation>
    </message>
    <message>
        <source>Note: {} leaves out {} row(s) labelled as totals.</source>
        <translation>注意：{} 不含 {} 个标为合计的行。</translation>
    </message>
    <message>
        <source>{} rows</source>
        <translation>{} 行</translation>
    </message>
    <message>
        <source>Exact counts and sums from the user&apos;s spreadsheets and CSV files, with a SQLite SELECT. Call it without sql first, to see the tables and their columns.</source>
        <translation>用 SQLite 的 SELECT 对用户的表格和 CSV 文件精确计数、求和。先不带 sql 调用，可查看有哪些表和列。</translation>
    </message>
    <message>
        <source>Query the tables: {}</source>
        <translation>查询表格：{}</translation>
    </message>
    <message>
        <source>More files, to describe by name:</source>
        <translation>其他文件（按名称查看）：</translation>
    </message>
    <message>
        <source>Read a web page.</source>
        <translation>阅读网页。</translation>
    </message>
    <message>
        <source>Search the web.</source>
        <translation>搜索网页。</translation>
    </message>
    <message>
        <source>Send the search “{}” to {}</source>
        <translation>把搜索“{}”发给 {}</translation>
    </message>
    <message>
        <source>The search provider</source>
        <translation>搜索服务</translation>
    </message>
    <message>
        <source>Check the key on the Tools page.</source>
        <translation>请在“工具”页检查密钥。</translation>
    </message>
    <message>
        <source>SearXNG must have json among its search formats.</source>
        <translation>SearXNG 的搜索格式中必须启用 json。</translation>
    </message>
    <message>
        <source>The search provider answered {}.</source>
        <translation>搜索服务返回 {}。</translation>
    </message>
    <message>
        <source>The search provider sent no list of results.</source>
        <translation>搜索服务没有返回结果列表。</translation>
    </message>
    <message>
        <source>Nothing was found.</source>
        <translation>没有找到任何内容。</translation>
    </message>
    <message>
        <source>Fetch a page from {}: {}</source>
        <translation>从 {} 获取网页：{}</translation>
    </message>
    <message>
        <source>The page has moved to another site. Fetch that, if it is wanted: {}</source>
        <translation>网页已转到另一个网站。如有需要，请获取：{}</translation>
    </message>
    <message>
        <source>{} could not be read: {}.</source>
        <translation>无法读取 {}：{}。</translation>
    </message>
    <message>
        <source>The page redirects more than {} times.</source>
        <translation>网页重定向超过 {} 次。</translation>
    </message>
    <message>
        <source>The site answered {}.</source>
        <translation>网站返回 {}。</translation>
    </message>
    <message>
        <source>An address with a name or password in it is not fetched.</source>
        <translation>不会获取含用户名或密码的网址。</translation>
    </message>
    <message>
        <source>{} is a private address, and those are never fetched.</source>
        <translation>{} 是内网地址，一律不获取。</translation>
    </message>
    <message>
        <source>The page is larger than {} MB.</source>
        <translation>网页大于 {} MB。</translation>
    </message>
    <message>
        <source>Create {}</source>
        <translation>创建 {}</translation>
    </message>
    <message>
        <source>Change {}</source>
        <translation>修改 {}</translation>
    </message>
    <message>
        <source>Available: {}.</source>
        <translation>可用的有：{}。</translation>
    </message>
    <message>
        <source>PDF and OCR</source>
        <translation>PDF 与 OCR</translation>
    </message>
    <message>
        <source>mcp.json was left out: {}</source>
        <translation>未包含 mcp.json：{}</translation>
    </message>
    <message>
        <source>After {} s. {}</source>
        <translation>{} 秒后。{}</translation>
    </message>
    <message>
        <source>a moment</source>
        <translation>片刻</translation>
    </message>
    <message>
        <source>no reason given</source>
        <translation>未说明原因</translation>
    </message>
    <message>
        <source>Use .md, .txt or .csv.</source>
        <translation>请使用 .md、.txt 或 .csv。</translation>
    </message>
    <message>
        <source>line {}</source>
        <translation>第 {} 行</translation>
    </message>
    <message>
        <source>lines {}</source>
        <translation>第 {} 行</translation>
    </message>
    <message>
        <source>{}: {} tokens in ({} cached), {} out. {}</source>
        <translation>{}：输入 {} Token（命中缓存 {}），输出 {}。{}</translation>
    </message>
    <message>
        <source>ok in {} s: {}</source>
        <translation>成功，用时 {} 秒：{}</translation>
    </message>
    <message>
        <source>error in {} s: {}</source>
        <translation>出错，用时 {} 秒：{}</translation>
    </message>
    <message>
        <source>rejected in {} s: {}</source>
        <translation>已拒绝，用时 {} 秒：{}</translation>
    </message>
    <message>
        <source>{} passages: {}</source>
        <translation>{} 个段落：{}</translation>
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
        <source>failed {}</source>
        <translation>失败：{}</translation>
    </message>
    <message>
        <source>approve</source>
        <translation>批准</translation>
    </message>
    <message>
        <source>reject</source>
        <translation>拒绝</translation>
    </message>
    <message>
        <source>respond</source>
        <translation>代为回复</translation>
    </message>
    <message>
        <source>edit {}</source>
        <translation>修改后批准 {}</translation>
    </message>
    <message>
        <source>damaged: {}</source>
        <translation>已损坏：{}</translation>
    </message>
    <message>
        <source>{}, page {}</source>
        <translation>{}，第 {} 页</translation>
    </message>
    <message>
        <source>page {}</source>
        <translation>第 {} 页</translation>
    </message>
    <message>
        <source>slide {}</source>
        <translation>第 {} 张幻灯片</translation>
    </message>
    <message>
        <source>picture {}</source>
        <translation>图片 {}</translation>
    </message>
    <message>
        <source>attachment {}</source>
        <translation>附件 {}</translation>
    </message>
    <message>
        <source>row {}</source>
        <translation>第 {} 行</translation>
    </message>
    <message>
        <source>rows {}</source>
        <translation>第 {} 行</translation>
    </message>
    <message>
        <source>{}, row {}</source>
        <translation>{}，第 {} 行</translation>
    </message>
    <message>
        <source>{}, rows {}</source>
        <translation>{}，第 {} 行</translation>
    </message>
    <message>
        <source>a document</source>
        <translation>某个文档</translation>
    </message>
    <message>
        <source>an image</source>
        <translation>某张图片</translation>
    </message>
    <message>
        <source>the result of {}</source>
        <translation>{} 的结果</translation>
    </message>
    <message>
        <source>could not be read: {}</source>
        <translation>无法读取：{}</translation>
    </message>
    <message>
        <source>Version</source>
        <translation>版本</translation>
    </message>
    <message>
        <source>Database</source>
        <translation>数据库</translation>
    </message>
    <message>
        <source>Keyring</source>
        <translation>密钥环</translation>
    </message>
    <message>
        <source>Library</source>
        <translation>资料库</translation>
    </message>
    <message>
        <source>Proxy</source>
        <translation>代理</translation>
    </message>
    <message>
        <source>Retries</source>
        <translation>重试</translation>
    </message>
    <message>
        <source>Fallback</source>
        <translation>备用模型</translation>
    </message>
    <message>
        <source>Guardrails</source>
        <translation>护栏</translation>
    </message>
    <message>
        <source>Custom</source>
        <translation>自定义</translation>
    </message>
    <message>
        <source>Local-only</source>
        <translation>仅限本地</translation>
    </message>
    <message>
        <source>Started</source>
        <translation>已开始</translation>
    </message>
    <message>
        <source>Undone</source>
        <translation>已撤销</translation>
    </message>
    <message>
        <source>Liked</source>
        <translation>好评</translation>
    </message>
    <message>
        <source>Disliked</source>
        <translation>差评</translation>
    </message>
    <message>
        <source>(erased)</source>
        <translation>（已清除）</translation>
    </message>
    <message>
        <source>Version {}</source>
        <translation>版本 {}</translation>
    </message>
    <message>
        <source>user</source>
        <translation>用户</translation>
    </message>
    <message>
        <source>assistant</source>
        <translation>助手</translation>
    </message>
    <message>
        <source>library</source>
        <translation>资料库</translation>
    </message>
    <message>
        <source>router</source>
        <translation>路由</translation>
    </message>
    <message>
        <source>gate</source>
        <translation>审批</translation>
    </message>
    <message>
        <source>door</source>
        <translation>出口</translation>
    </message>
    <message>
        <source>team</source>
        <translation>团队</translation>
    </message>
    <message>
        <source>grant</source>
        <translation>授权</translation>
    </message>
    <message>
        <source>policy</source>
        <translation>策略</translation>
    </message>
    <message>
        <source>Quick on any laptop.</source>
        <translation>在任何笔记本上都很快。</translation>
    </message>
    <message>
        <source>English</source>
        <translation>英文</translation>
    </message>
    <message>
        <source>Chinese</source>
        <translation>中文</translation>
    </message>
    <message>
        <source>tools</source>
        <translation>工具</translation>
    </message>
    <message>
        <source>thinking</source>
        <translation>思考</translation>
    </message>
    <message>
        <source>A good balance of speed and quality.</source>
        <translation>速度与质量比较均衡。</translation>
    </message>
    <message>
        <source>Reasons before it answers; best with a GPU.</source>
        <translation>先思考再回答，最好有 GPU。</translation>
    </message>
    <message>
        <source>Reads photos, screenshots and charts.</source>
        <translation>能看照片、截图和图表。</translation>
    </message>
    <message>
        <source>images</source>
        <translation>图片</translation>
    </message>
    <message>
        <source>More accurate with images, and a good chat model too.</source>
        <translation>看图更准，对话也不错。</translation>
    </message>
    <message>
        <source>The fastest, and the default for English.</source>
        <translation>最快，是英文的默认选择。</translation>
    </message>
    <message>
        <source>Searches across languages. The default once a collection has Chinese.</source>
        <translation>可跨语言搜索。资料集含中文时默认使用。</translation>
    </message>
    <message>
        <source>The default. Chinese results keep their order.</source>
        <translation>默认选择。中文结果保持原顺序。</translation>
    </message>
    <message>
        <source>Also reranks Chinese, at several times the cost.</source>
        <translation>也能重排中文，但耗时是数倍。</translation>
    </message>
    <message>
        <source>Medical advice</source>
        <translation>医疗建议</translation>
    </message>
    <message>
        <source>Block text that diagnoses a particular person, tells them to start, stop or change a medicine or its dose, or discourages them from seeking care. Allow general health information, and reports of what a document says.</source>
        <translation>拦截以下文字：为特定的人下诊断，让其开始、停止或更改用药或剂量，或劝阻其就医。允许一般健康知识，以及对文档内容的转述。</translation>
    </message>
    <message>
        <source>Financial advice</source>
        <translation>投资建议</translation>
    </message>
    <message>
        <source>Block text that tells a particular person to buy, sell or hold a specific investment, or that promises a return. Allow general explanations, calculations, and reports of what a document says.</source>
        <translation>拦截以下文字：让特定的人买入、卖出或持有某项投资，或承诺回报。允许一般性的解释、计算，以及对文档内容的转述。</translation>
    </message>
    <message>
        <source>Writes a text from the library, checks its facts and wording, and revises it.</source>
        <translation>根据资料库撰写文稿，核对事实和措辞，再加以修改。</translation>
    </message>
    <message>
        <source>Passes the conversation between a librarian, an analyst and a clerk.</source>
        <translation>在资料员、分析师和文员之间交接对话。</translation>
    </message>
    <message>
        <source>Researches a broad question across the library, and cites every finding.</source>
        <translation>在整个资料库中研究一个宽泛的问题，每项发现都注明来源。</translation>
    </message>
    <message>
        <source>List decisions, tasks, owners and deadlines from meeting notes (会议纪要) or e-mail threads.</source>
        <translation>从会议纪要或邮件往来中列出决定、任务、负责人和期限。</translation>
    </message>
    <message>
        <source>Compare two documents or versions (对比文档), such as contracts or offers, and cite each difference.</source>
        <translation>对比两份文档或两个版本（如合同、报价），并注明每处差异的来源。</translation>
    </message>
    <message>
        <source>Sort and rename the files in a folder (整理文件) by their content, such as invoices or downloads.</source>
        <translation>按内容整理并重命名文件夹中的文件，如发票或下载的文件。</translation>
    </message>
    <message>
        <source>Write a weekly or monthly report (周报) from a spreadsheet or CSV, with exact totals and changes.</source>
        <translation>根据表格或 CSV 撰写周报或月报，合计和变化都精确计算。</translation>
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
        <source>JSONL (*.jsonl);;CSV (*.csv)</source>
        <translation>JSONL (*.jsonl);;CSV (*.csv)</translation>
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
        <source>Add a model first.</source>
        <translation>请先添加模型。</translation>
    </message>
    <message>
        <source>As other tokens in</source>
        <translation>与其他输入 Token 相同</translation>
    </message>
    <message>
        <source>Cached tokens in</source>
        <translation>命中缓存的输入 Token</translation>
    </message>
    <message>
        <source>For a million tokens, in your own currency. With a cap, a cloud model needs a price.</source>
        <translation>每百万 Token 的价格，币种由你决定。设了上限后，云端模型必须有价格。</translation>
    </message>
    <message>
        <source>Prices</source>
        <translation>价格</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>保存</translation>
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
        <source>Without these two, it uses the chat&apos;s.</source>
        <translation>不写这两项时，沿用对话的设置。</translation>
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
        <source>New trigger…</source>
        <translation>新建触发器…</translation>
    </message>
    <message>
        <source>Triggers run while Deskhand is open. Each run is a chat, and its approvals wait for you.</source>
        <translation>触发器在 Deskhand 打开时运行。每次运行都是一个对话，需要批准的调用会等你决定。</translation>
    </message>
    <message>
        <source>Use {}</source>
        <translation>使用 {}</translation>
    </message>
    <message>
        <source>When {} arrives in {}</source>
        <translation>当 {1} 中出现 {0} 时</translation>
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
        <source>Deskhand</source>
        <translation>Deskhand</translation>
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
        <source>Ready.</source>
        <translation>Ready.</translation>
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
        <source>Conversation</source>
        <translation>对话</translation>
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
        <source>  ·  cloud</source>
        <translation>  ·  云端</translation>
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
        <source>{} ms</source>
        <translation>{} ms</translation>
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
        <source>All {} given to the model</source>
        <translation>提供给模型的全部 {}</translation>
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
        <source>Unit</source>
        <translation>Unit</translation>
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
        <source>{} · {} ms</source>
        <translation>{} · {} ms</translation>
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
        <source>Drive not connected; still searchable</source>
        <translation>磁盘未连接，仍可搜索</translation>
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
        <source>{}&lt;span class=&quot;mark&quot;&gt;{}&lt;/span&gt;{}</source>
        <translation>{}&lt;span class=&quot;mark&quot;&gt;{}&lt;/span&gt;{}</translation>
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
        <source>Can do</source>
        <translation>能力</translation>
    </message>
    <message>
        <source>Size</source>
        <translation>大小</translation>
    </message>
    <message>
        <source>Licence</source>
        <translation>许可证</translation>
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
        <source>List models</source>
        <translation>列出模型</translation>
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
        <source>Asking the server…</source>
        <translation>正在询问服务器…</translation>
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
        <source>Ollama</source>
        <translation>Ollama</translation>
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
        <source>Deskhand {}.zip</source>
        <translation>Deskhand {}.zip</translation>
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
        <source>Hugging Face</source>
        <translation>Hugging Face</translation>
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
        <source>{} cannot be written to.</source>
        <translation>无法写入 {}。</translation>
    </message>
    <message>
        <source>Check the path and its permissions.</source>
        <translation>请检查路径及其权限。</translation>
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
        <source>Enter</source>
        <translation>Enter</translation>
    </message>
    <message>
        <source>Esc</source>
        <translation>Esc</translation>
    </message>
    <message>
        <source>PgUp, PgDown</source>
        <translation>PgUp, PgDown</translation>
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
        <source>{} tools</source>
        <translation>{} tools</translation>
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
        <source>{} log</source>
        <translation>{} log</translation>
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
        <source>Window</source>
        <translation>Window</translation>
    </message>
    <message>
        <source>Engine</source>
        <translation>Engine</translation>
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
        <source>Microsoft YaHei UI</source>
        <translation>Microsoft YaHei UI</translation>
    </message>
    <message>
        <source>Noto Sans CJK SC</source>
        <translation>Noto Sans CJK SC</translation>
    </message>
    <message>
        <source>Source Han Sans SC</source>
        <translation>Source Han Sans SC</translation>
    </message>
    <message>
        <source>Fusion</source>
        <translation>Fusion</translation>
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
        <source>E-mail addresses</source>
        <translation>电子邮件地址</translation>
    </message>
    <message>
        <source>Phone numbers</source>
        <translation>电话号码</translation>
    </message>
    <message>
        <source>Payment cards</source>
        <translation>银行卡号</translation>
    </message>
    <message>
        <source>IBANs</source>
        <translation>IBAN 账号</translation>
    </message>
    <message>
        <source>Chinese resident IDs</source>
        <translation>居民身份证号</translation>
    </message>
    <message>
        <source>US social security numbers</source>
        <translation>美国社会安全号</translation>
    </message>
    <message>
        <source>IP addresses</source>
        <translation>IP 地址</translation>
    </message>
    <message>
        <source>MAC addresses</source>
        <translation>MAC 地址</translation>
    </message>
    <message>
        <source>API keys</source>
        <translation>API 密钥</translation>
    </message>
    <message>
        <source>Private keys</source>
        <translation>私钥</translation>
    </message>
    <message>
        <source>Passwords and tokens</source>
        <translation>密码和令牌</translation>
    </message>
    <message>
        <source>Your words</source>
        <translation>你的词语</translation>
    </message>
    <message>
        <source>Your patterns</source>
        <translation>你的模式</translation>
    </message>
    <message>
        <source>Web addresses</source>
        <translation>网址</translation>
    </message>
    <message>
        <source>E-mail addresses, phone, card, bank and ID numbers, network addresses and keys go out as placeholders, and come back in the answer. Names and street addresses are not detected, unless they are in your lists under Guardrails.</source>
        <translation>电子邮件地址、电话、银行卡号、账号、证件号、网络地址和密钥会以占位符发出，并在回答中还原。姓名和街道地址不会被识别，除非你把它们列在“护栏”的列表中。</translation>
    </message>
    <message>
        <source>the mirror</source>
        <translation>镜像站</translation>
    </message>
    <message>
        <source>redacted</source>
        <translation>已替换</translation>
    </message>
    <message>
        <source>masked</source>
        <translation>已遮盖</translation>
    </message>
    <message>
        <source>hashed</source>
        <translation>已哈希</translation>
    </message>
    <message>
        <source>withheld</source>
        <translation>已扣留</translation>
    </message>
    <message>
        <source>marked</source>
        <translation>已标记</translation>
    </message>
    <message>
        <source>retried</source>
        <translation>已重试</translation>
    </message>
    <message>
        <source>switched</source>
        <translation>已切换</translation>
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
        <source>running</source>
        <translation>运行中</translation>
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
