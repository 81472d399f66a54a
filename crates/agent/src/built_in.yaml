# The tools that act on the agent's loop or on the host. Each skill has its functions, as in a tool.yaml.
response:
  - name: response
    description: Give the final answer to the user, and end the turn.
    parameters:
      text: {type: string, required: true, description: The whole answer.}
code-execution-tool:
  - name: code_execution_tool
    description: >-
      Run code in a numbered session that keeps its variables, and get what it prints. Python, JavaScript and shell run in the
      sandbox, with no network and no real files. `terminal` is bash on the host, in the project's folder, if the profile allows it.
      `output` waits for more from code that is still running, and `reset` ends the session.
      JavaScript gets a module with `await import('node:NAME')`.
    parameters:
      runtime: {type: string, required: true, enum: [python, javascript, nodejs, shell, terminal, output, reset], description: What to run or do.}
      code: {type: string, default: "", description: The code.}
      session: {type: integer, default: 0, minimum: 0, maximum: 15, description: The session's number.}
      reset: {type: boolean, default: false, description: Start the session anew first.}
      wait_s: {type: number, default: 30, minimum: 0, maximum: 600, description: How long to wait for the code to end.}
input:
  - name: input
    description: Type a line into a session of code_execution_tool that waits for input.
    parameters:
      keyboard: {type: string, required: true, description: The line.}
      session: {type: integer, default: 0, minimum: 0, maximum: 15, description: The session's number.}
      wait_s: {type: number, default: 30, minimum: 0, maximum: 600, description: How long to wait for the code to end.}
call-subordinate:
  - name: call_subordinate
    description: Hand a part of the task to a new agent, and get its answer. It knows only what you write, and has no right that you lack.
    parameters:
      message: {type: string, required: true, description: The whole task.}
      profile: {type: string, description: A profile whose rules and tools it also takes.}
      conversation: {type: integer, description: To go on with a subordinate that has answered, its number.}
scheduler:
  - name: list_tasks
    description: List the scheduled tasks.
    parameters: {}
  - name: show_task
    description: Show a scheduled task, and how its last run ended.
    parameters: &task
      id: {type: integer, required: true, description: The task's id.}
  - name: create_scheduled_task
    description: Schedule a prompt for an agent with your rights. Give `cron`, or `at`, or `times`, or none for a task that runs only when asked.
    parameters:
      name: {type: string, required: true, minLength: 1, maxLength: 200, description: A short name.}
      prompt: {type: string, required: true, minLength: 1, maxLength: 20000, description: The whole task.}
      cron: {type: string, description: "Five fields, such as 30 9 * * MON-FRI."}
      at: {type: string, description: "One time, such as 2030-05-01T09:00."}
      times: {type: array, items: {type: string}, maxItems: 1000, description: Planned times.}
      timezone: {type: string, description: "An IANA zone, such as Europe/Oslo. By default the machine's."}
  - name: run_task
    description: Start a scheduled task now.
    parameters: *task
  - name: wait_for_task
    description: Wait until a task's run ends, and get its answer.
    parameters:
      id: {type: integer, required: true, description: The task's id.}
      wait_s: {type: number, default: 300, minimum: 0, maximum: 3600, description: How long to wait.}
  - name: delete_scheduled_task
    description: Delete a scheduled task.
    parameters: *task
notify-user:
  - name: notify_user
    description: Show the user a notification, in the window and on the desktop, and go on.
    parameters:
      message: {type: string, required: true, minLength: 1, maxLength: 1000, description: What to tell them.}
      title: {type: string, maxLength: 100, description: A few words before it.}
wait:
  - name: wait
    description: Wait for a duration or until a time, up to a day. It ends early if the user says something.
    parameters:
      seconds: {type: number, default: 0, minimum: 0, description: Seconds.}
      minutes: {type: number, default: 0, minimum: 0, description: Minutes.}
      hours: {type: number, default: 0, minimum: 0, description: Hours.}
      until: {type: string, description: "A time, such as 2030-05-01T09:00, in place of a duration."}
behaviour-adjustment:
  - name: behaviour_adjustment
    description: Propose a change to the standing rules of your profile. It holds once a person has approved it.
    parameters:
      adjustments: {type: string, required: true, minLength: 1, maxLength: 20000, description: Rules to add.}
      replace: {type: boolean, default: false, description: These replace all of the present rules.}
unknown:
  - name: unknown
    description: The answer to a name that does not resolve.
    parameters:
      name: {type: string, default: unknown, description: The name.}
