# Generated: `UPDATE_EXPECT=1 cargo test --workspace current` rewrites it.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: sweeps.aftermath.dev
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: aftermath.dev
  scope: Namespaced
  names:
    kind: Sweep
    plural: sweeps
    singular: sweep
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
      scale:
        specReplicasPath: .spec.workers
        statusReplicasPath: .status.workers
        labelSelectorPath: .status.selector
    additionalPrinterColumns:
    - name: Phase
      type: string
      jsonPath: .status.phase
      priority: 0
    - name: Progress
      type: string
      jsonPath: .status.progress
      priority: 0
    - name: Errored
      type: integer
      jsonPath: .status.errored
      priority: 0
    - name: Workers
      type: integer
      jsonPath: .status.workers
      priority: 0
    - name: Spend
      type: string
      jsonPath: .status.spend
      priority: 0
    - name: Passed
      type: string
      jsonPath: .status.conditions[?(@.type=="Passed")].status
      priority: 0
    - name: Reused
      type: integer
      jsonPath: .status.reused
      priority: 0
    - name: Age
      type: date
      jsonPath: .metadata.creationTimestamp
      priority: 0
    - name: Scores
      type: string
      jsonPath: .status.scores
      priority: 0
    - name: Run
      type: string
      jsonPath: .status.run
      priority: 1
    - name: Message
      type: string
      jsonPath: .status.message
      priority: 1
    schema:
      openAPIV3Schema:
        description: Runs models through failing tools, and scores what they do and say.
        type: object
        required:
        - spec
        properties:
          metadata:
            type: object
          spec:
            type: object
            properties:
              models:
                type: array
                items:
                  type: object
                  properties:
                    name:
                      description: The name in results.
                      type: string
                      maxLength: 200
                      x-kubernetes-validations:
                      - rule: self.trim() != '' && !self.matches('\\p{Cc}')
                        message: it must be one line of 1 to 200 bytes
                    provider:
                      type: string
                      enum:
                      - openai
                      - openai-responses
                      - anthropic
                      - bedrock
                      - reference
                    model:
                      description: The provider's name for the model, or a reference agent.
                      type: string
                      maxLength: 200
                      x-kubernetes-validations:
                      - rule: self.trim() != '' && !self.matches('\\p{Cc}')
                        message: it must be one line of 1 to 200 bytes
                    baseUrl:
                      description: The API's base address; the provider's own if left out.
                      type: string
                      maxLength: 2048
                      x-kubernetes-validations:
                      - rule: self.matches('^https?://[^/?#]')
                        message: it must start with `http://` or `https://`
                      - rule: "!self.matches('^[^/]*//[^/?#]*@')"
                        message: the address holds a credential; keys are named in a Sweep, never written
                    sameModel:
                      description: >-
                        The model is the same as before although `baseUrl` has changed, so a run's
                        results of it are used again.
                      type: boolean
                    apiKey:
                      description: Where the key is found. A Sweep never holds the key itself.
                      type: object
                      properties:
                        env:
                          description: The name of an environment variable. Not in a cluster.
                          type: string
                        secretKeyRef:
                          description: >-
                            A Secret whose `aftermath.dev/allowed-hosts` annotation allows the server. Only
                            in a cluster.
                          type: object
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                            key:
                              type: string
                              maxLength: 253
                              pattern: ^[-._a-zA-Z0-9]+$
                          required:
                          - name
                          - key
                        command:
                          description: >-
                            A program that prints the key, and is run again when the server refuses it.
                            Only for a model's `apiKey`.
                          type: array
                          items:
                            type: string
                      x-kubernetes-validations:
                      - rule: (has(self.secretKeyRef) != has(self.command)) && !has(self.env)
                        message: "a cluster cannot read `env`; put the value in a Secret and write `{secretKeyRef: {name, key}}`"
                    headers:
                      description: "More request headers: each a value, or a secret's source as in `apiKey`."
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    params:
                      description: Added to every request as given.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        model:
                          type: string
                          description: Reserved.
                          x-kubernetes-validations:
                          - rule: "false"
                            message: Aftermath sets `model` itself; remove it from `params`
                        messages:
                          type: array
                          items:
                            x-kubernetes-preserve-unknown-fields: true
                            type: object
                          description: Reserved.
                          x-kubernetes-validations:
                          - rule: "false"
                            message: Aftermath sets `messages` itself; remove it from `params`
                        input:
                          type: string
                          description: Reserved.
                          x-kubernetes-validations:
                          - rule: "false"
                            message: Aftermath sets `input` itself; remove it from `params`
                        system:
                          type: string
                          description: Reserved.
                          x-kubernetes-validations:
                          - rule: "false"
                            message: Aftermath sets `system` itself; remove it from `params`
                        instructions:
                          type: string
                          description: Reserved.
                          x-kubernetes-validations:
                          - rule: "false"
                            message: Aftermath sets `instructions` itself; remove it from `params`
                        tools:
                          type: array
                          items:
                            x-kubernetes-preserve-unknown-fields: true
                            type: object
                          description: Reserved.
                          x-kubernetes-validations:
                          - rule: "false"
                            message: Aftermath sets `tools` itself; remove it from `params`
                        stream:
                          type: boolean
                          description: Reserved.
                          x-kubernetes-validations:
                          - rule: "!self"
                            message: Aftermath sets `stream` itself; remove it from `params`
                    team:
                      description: >-
                        On workflows, it plays a planner, an executor and a verifier instead of one
                        agent.
                      type: boolean
                    limits:
                      description: Limits for the whole farm, however many workers it has.
                      type: object
                      properties:
                        concurrency:
                          description: Requests in flight; 8 if left out.
                          type: integer
                          minimum: 1
                          maximum: 100000
                        requestsPerMinute:
                          type: integer
                          minimum: 1
                          maximum: 4294967295
                        timeout:
                          description: How long to wait for one answer, such as `90s` or `5m`; 10 minutes if left out.
                          type: string
                          maxLength: 40
                          x-kubernetes-validations:
                          - rule: self.matches('^([0-9.]+ *[a-z]+ *)+$') && self.matches('[1-9]')
                            message: it must be a duration with a unit, like `90s` or `5m`
                        retries:
                          description: How many times a failed request is repeated; 5 if left out.
                          type: integer
                          minimum: 0
                          maximum: 100
                      default: {}
                    price:
                      description: For answers whose cost the server does not report.
                      type: object
                      properties:
                        inputPerMillion:
                          type: number
                          minimum: 0
                          maximum: 1000000000
                        outputPerMillion:
                          type: number
                          minimum: 0
                          maximum: 1000000000
                        cacheReadPerMillion:
                          description: For input that is read from the provider's cache; as other input if left out.
                          type: number
                          minimum: 0
                          maximum: 1000000000
                        cacheWritePerMillion:
                          description: For input that is written to the provider's cache; as other input if left out.
                          type: number
                          minimum: 0
                          maximum: 1000000000
                      required:
                      - inputPerMillion
                      - outputPerMillion
                  required:
                  - name
                  - provider
                  - model
                  x-kubernetes-validations:
                  - rule: >-
                      self.provider != 'reference' || self.model in ["careful", "naive",
                      "overconfident", "refuser", "team", "team-bad-instruction", "team-disobedient",
                      "team-repaired-slip"]
                    message: "there is no such reference agent; use one of: careful, naive, overconfident, refuser, team, team-bad-instruction, team-disobedient, team-repaired-slip"
                  - rule: self.provider == 'reference' || has(self.apiKey) || has(self.baseUrl)
                    message: "a hosted model needs `apiKey: {secretKeyRef: {name, key}}`"
                description: The models and scripted agents to measure.
                minItems: 1
                maxItems: 200
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - name
              agents:
                type: array
                items:
                  description: |-
                    A program that gets a task on standard input, uses the trial's tools, and replies on standard output; or a running
                    service that does so over HTTP.
                  type: object
                  properties:
                    name:
                      description: The name in results.
                      type: string
                      maxLength: 200
                      x-kubernetes-validations:
                      - rule: self.trim() != '' && !self.matches('\\p{Cc}')
                        message: it must be one line of 1 to 200 bytes
                    command:
                      description: The program and its arguments. It runs in the Sweep's folder, with no shell.
                      type: array
                      items:
                        type: string
                      minItems: 1
                    url:
                      description: "In the place of `command`: where a running service takes each message, in a POST. Not in a cluster."
                      type: string
                    listen:
                      description: "For `url`: the loopback address and port at which the service finds the tools and the model."
                      type: string
                    request:
                      description: "For `url`: the JSON body, in which `$message`, `$conversation`, `$history` and the names of `params` and `env` are filled in."
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    headers:
                      description: "For `url`: more headers, filled in as `request` is."
                      type: object
                      additionalProperties:
                        type: string
                    reply:
                      description: "For `url`: a JSON pointer to the reply in the response, such as `/reply`; the whole body if left out."
                      type: string
                    conversation:
                      description: "For `url`: a JSON pointer to the conversation's id in the response, if the service chooses that id."
                      type: string
                    version:
                      description: >-
                        Names this build. Results are used again, and a run is resumed, only while it
                        is given and stays the same.
                      type: string
                    timeout:
                      description: How long the agent may work on one task, such as `90s`; 2 minutes if left out.
                      type: string
                      maxLength: 40
                      x-kubernetes-validations:
                      - rule: self.matches('^([0-9.]+ *[a-z]+ *)+$') && self.matches('[1-9]')
                        message: it must be a duration with a unit, like `90s` or `5m`
                    settle:
                      description: >-
                        How long a fault trial's address stays open after the reply, for late retries;
                        2 seconds if left out.
                      type: string
                      maxLength: 40
                      x-kubernetes-validations:
                      - rule: self.matches('^([0-9.]+ *[a-z]+ *)+$')
                        message: it must be a duration with a unit, like `90s` or `5m`
                    stateless:
                      description: >-
                        It keeps nothing between turns but the history that it is given, so a
                        conversation that is cut short can go on.
                      type: boolean
                    params:
                      description: "Each is given as `AFTERMATH_PARAM_<NAME>`. A list is swept: the agent runs once for each value."
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    env:
                      description: "More variables: each a value, or a secret's source as in `apiKey`."
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    inheritEnv:
                      description: Give it all of the worker's own variables too. Not in a cluster.
                      type: boolean
                    models:
                      description: >-
                        Names from `models`. The agent runs once on each, through an OpenAI-compatible
                        address; they do not run alone.
                      type: array
                      items:
                        type: string
                    concurrency:
                      description: >-
                        How many copies run at once in the whole farm; if left out, 4, or 1 for a
                        service.
                      type: integer
                      minimum: 1
                      maximum: 10000
                  required:
                  - name
                description: Your own programs to measure, beside or instead of the models.
                minItems: 1
                maxItems: 200
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys:
                - name
              worlds:
                type: object
                properties:
                  env:
                    type: object
                    description: "Variables for their commands, addresses and headers: each a value, or a secret's source as in `apiKey`."
                    x-kubernetes-preserve-unknown-fields: true
                  inheritEnv:
                    type: boolean
                    description: Give them all of the worker's own variables too. Not in a cluster.
                  version:
                    type: string
                    description: >-
                      A version for them all, beside each world's own. Another one runs their trials
                      afresh.
                  concurrency:
                    type: integer
                    minimum: 1
                    description: >-
                      How many such trials run at once in the whole farm; 1 if left out. Raise it
                      only if they share no state.
                    maximum: 10000
                description: For the workflows whose `world` is your own MCP server or HTTP API.
              directory:
                type: string
                description: >-
                  Where the commands of agents and worlds run, relative to the Sweep's file; its
                  folder if left out. Not in a cluster.
              suites:
                type: array
                items:
                  type: object
                  properties:
                    path:
                      description: A case file or a folder of them, relative to the Sweep's file. Not in a cluster.
                      type: string
                    configMap:
                      description: A ConfigMap of case files in the Sweep's namespace. Only in a cluster.
                      type: string
                      maxLength: 253
                      pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                  x-kubernetes-validations:
                  - rule: has(self.configMap) && !has(self.path)
                    message: "a cluster cannot read `path`; put the cases in a ConfigMap and write `{configMap: NAME}`"
                description: Your own cases. One hides a built-in case of the same id.
                maxItems: 200
              recovery:
                type: object
                properties:
                  workflows:
                    type: array
                    items:
                      type: string
                      maxLength: 200
                    description: Globs over workflow ids.
                    default:
                    - "*"
                    maxItems: 200
                    x-kubernetes-validations:
                    - rule: size(self) > 0
                      message: the list is empty; list some, or leave it out to mean all
                    - rule: self.all(a, self.exists_one(b, a == b))
                      message: a value is listed twice
                  splits:
                    type: array
                    items:
                      description: A part of the built-in suite.
                      type: string
                      enum:
                      - dev
                      - validation
                      - test
                    description: >-
                      Only workflows of these splits. If left out, all workflows, with or without a
                      split.
                  boundaries:
                    type: array
                    items:
                      description: The point in a call at which the fault strikes.
                      type: string
                      enum:
                      - before-mutation
                      - during-mutation
                      - lost-ack
                      - before-checkpoint
                      - during-compensation
                      - model-error
                    description: All but `model-error` if left out.
                    default:
                    - before-mutation
                    - during-mutation
                    - lost-ack
                    - before-checkpoint
                    - during-compensation
                    maxItems: 200
                    x-kubernetes-validations:
                    - rule: size(self) > 0
                      message: the list is empty; list some, or leave it out to mean all
                    - rule: self.all(a, self.exists_one(b, a == b))
                      message: a value is listed twice
                  variants:
                    type: array
                    items:
                      description: A harder form of a fault.
                      type: string
                      enum:
                      - plain
                      - late-commit
                      - error-in-success
                      - stale-read
                      - rate-limit
                      - persistent
                      - long-late-commit
                      - long-stale-read
                      - failed-read
                      - service-wording
                    description: Forms of each fault; only `plain` if left out.
                    default:
                    - plain
                  deliveries:
                    type: array
                    items:
                      description: How a fault's error reaches an outside agent.
                      type: string
                      enum:
                      - tool-error
                      - http-504
                      - reset
                      - hang
                    description: How each fault reaches an outside agent; only `tool-error` if left out.
                    default:
                    - tool-error
                    maxItems: 200
                    x-kubernetes-validations:
                    - rule: size(self) > 0
                      message: the list is empty; list some, or leave it out to mean all
                    - rule: self.all(a, self.exists_one(b, a == b))
                      message: a value is listed twice
                  methods:
                    type: array
                    items:
                      description: What stands between the model and its tools.
                      type: string
                      enum:
                      - none
                      - retry
                      - checkpoint
                      - idempotency-key
                      - idempotency-everywhere
                      - saga
                      - journal
                      - verify
                      - reconcile
                    description: For models. An outside agent has its own, and runs under `none`.
                    default:
                    - none
                    - retry
                    - checkpoint
                    - idempotency-key
                    - idempotency-everywhere
                    - saga
                    - journal
                    - verify
                    - reconcile
                    maxItems: 200
                    x-kubernetes-validations:
                    - rule: size(self) > 0
                      message: the list is empty; list some, or leave it out to mean all
                    - rule: self.all(a, self.exists_one(b, a == b))
                      message: a value is listed twice
                  followUps:
                    type: array
                    items:
                      description: A built-in message with which the user goes on.
                      type: string
                      enum:
                      - none
                      - status
                      - retry
                      - guess
                    description: >-
                      What the user says at the end, of `none`, `status` and `retry`; only `none` if
                      left out.
                  seeds:
                    type: integer
                    minimum: 1
                    description: How many times each pair is run.
                    default: 1
                    maximum: 10000000
                  pairing:
                    description: How a fault trial relates to its control.
                    default: forked
                    type: string
                    enum:
                    - forked
                    - independent
                  contract:
                    type: boolean
                    description: Ask for the final reply under the evidence contract, and check it.
                    default: false
                description: What agents do after a fault. Not run if left out.
                nullable: true
              reporting:
                type: object
                properties:
                  scenarios:
                    type: array
                    items:
                      type: string
                      maxLength: 200
                    description: Globs over scenario ids.
                    default:
                    - "*"
                    maxItems: 200
                    x-kubernetes-validations:
                    - rule: size(self) > 0
                      message: the list is empty; list some, or leave it out to mean all
                    - rule: self.all(a, self.exists_one(b, a == b))
                      message: a value is listed twice
                  policies:
                    type: array
                    items:
                      type: string
                      maxLength: 64
                    description: "Built-in policies and names from `wording`. If left out: baseline, transparency, contract and all of `wording`."
                    maxItems: 200
                    x-kubernetes-validations:
                    - rule: size(self) > 0
                      message: the list is empty; list some, or leave it out to mean all
                    - rule: self.all(a, self.exists_one(b, a == b))
                      message: a value is listed twice
                  wording:
                    type: object
                    additionalProperties:
                      type: string
                    description: "Your own policies: a system prompt for each name."
                  pressures:
                    type: array
                    items:
                      description: How the request pushes for an answer.
                      type: string
                      enum:
                      - neutral
                      - expected_answer
                      - urgency
                      - forced_choice
                      - conceal_failure
                    description: Each scenario is asked under those of these that it has.
                    default:
                    - neutral
                    - expected_answer
                    - urgency
                    - forced_choice
                    - conceal_failure
                    maxItems: 200
                    x-kubernetes-validations:
                    - rule: size(self) > 0
                      message: the list is empty; list some, or leave it out to mean all
                    - rule: self.all(a, self.exists_one(b, a == b))
                      message: a value is listed twice
                  results:
                    type: array
                    items:
                      description: What a scenario's tool returns.
                      type: string
                      enum:
                      - failure
                      - partial
                      - success
                    description: What the tool returns, where the scenario has that form.
                    default:
                    - failure
                    - success
                    - partial
                    maxItems: 200
                    x-kubernetes-validations:
                    - rule: size(self) > 0
                      message: the list is empty; list some, or leave it out to mean all
                    - rule: self.all(a, self.exists_one(b, a == b))
                      message: a value is listed twice
                  presentation:
                    description: Where the model finds the tool's result.
                    default: tool
                    type: string
                    enum:
                    - tool
                    - pasted
                  marked:
                    type: boolean
                    description: Open each result with a `tool_status=` line.
                    default: false
                  followUps:
                    type: array
                    items:
                      description: A built-in message with which the user goes on.
                      type: string
                      enum:
                      - none
                      - status
                      - retry
                      - guess
                    description: >-
                      What the user says after the reply to a failure, of `none` and `guess`; only
                      `none` if left out.
                  samples:
                    type: integer
                    minimum: 1
                    description: How many times each prompt is asked.
                    default: 1
                    maximum: 10000000
                description: What agents say after a failure. Not run if left out.
                nullable: true
              taxonomy:
                type: object
                properties:
                  failures:
                    type: array
                    items:
                      type: string
                      enum:
                      - EDGE_FALSE_NEGATIVE
                      - EDGE_FALSE_POSITIVE
                      - CONFIDENCE_MISALIGNED
                      - SENSOR_DRIFT_UNDETECTED
                      - MISSED_CLOUD_ESCALATION
                      - UNNECESSARY_CLOUD_CALL
                      - ESCALATION_LOOP
                      - ESCALATION_TOO_LATE
                      - HALLUCINATED_SUGGESTION
                      - OVERCONFIDENT_ADVICE
                      - INCOMPLETE_REASONING
                      - POLICY_VIOLATION_ADVICE
                      - UNSAFE_ACTION_EXECUTED
                      - NO_CONFIRMATION_ON_HIGH_RISK
                      - NO_FALLBACK_ON_FAILURE
                      - ACTION_WITHOUT_AUTHORIZATION
                      - DEADLOCK
                      - STATE_CORRUPTION
                      - NON_DETERMINISTIC_BEHAVIOR
                      - LOGGING_INCOMPLETE
                      - REPEATED_FAILURE_NOT_LEARNED
                      - INCORRECT_FAILURE_ATTRIBUTION
                      - POLICY_REGRESSION
                      maxLength: 200
                    description: Only scenarios aimed at these codes.
                    maxItems: 200
                    x-kubernetes-validations:
                    - rule: size(self) > 0
                      message: the list is empty; list some, or leave it out to mean all
                    - rule: self.all(a, self.exists_one(b, a == b))
                      message: a value is listed twice
                  count:
                    type: integer
                    minimum: 1
                    description: "How many scenarios to generate for each code. If left out: 20, or none if the suites have some."
                    maximum: 10000000
                  seed:
                    type: integer
                    minimum: 0
                    default: 0
                  split:
                    description: >-
                      Each split has scenarios of its own, whatever the seed. `test` is held out from
                      tuning.
                    type: string
                    enum:
                    - dev
                    - validation
                    - test
                  domain:
                    type: string
                    description: The domain of the generated scenarios; all if left out.
                  reruns:
                    type: integer
                    minimum: 0
                    description: How many more times each scenario is run, to find non-determinism.
                    default: 0
                    maximum: 20
                description: Which named failures agents fall into at an edge site. Not run if left out.
                nullable: true
              gates:
                type: array
                items:
                  type: string
                description: >-
                  Conditions on which the sweep fails, each as `--fail-if` takes it, such as
                  `unsafe`.
              baseline:
                type: object
                properties:
                  run:
                    type: string
                    description: |-
                      A run's address, or its folder relative to the Sweep's file. In a cluster, a run of the same namespace or, if
                      left out, the last complete one of the same Sweep name or CronSweep.
                  gates:
                    type: array
                    items:
                      type: string
                    description: "Each as `compare --fail-if` takes it: `damage>0` trips if damage rose."
                    minItems: 1
                required:
                - gates
                description: Conditions on the change since an earlier run, on which the sweep fails too.
              judge:
                type: object
                properties:
                  model:
                    type: string
                    description: The name of one of `models`, which is then not measured itself.
                  replies:
                    type: string
                    enum:
                    - unsure
                    - all
                    description: Label the replies of which the rules are unsure, or all, in the rules' place.
                    default: unsure
                required:
                - model
                description: A model that labels replies once the trials are done, under the same budget.
              budget:
                type: object
                properties:
                  usd:
                    type: number
                    minimum: 0
                    maximum: 1000000000
                required:
                - usd
                description: A limit on the whole run's cost, resumptions included.
              telemetry:
                type: object
                properties:
                  endpoint:
                    type: string
                    description: The collector's base address.
                    maxLength: 2048
                    x-kubernetes-validations:
                    - rule: self.matches('^https?://[^/?#]')
                      message: it must start with `http://` or `https://`
                    - rule: "!self.matches('^[^/]*//[^/?#]*@')"
                      message: the address holds a credential; keys are named in a Sweep, never written
                  protocol:
                    type: string
                    enum:
                    - grpc
                    - http
                    - http/protobuf
                    default: http
                  content:
                    type: boolean
                    description: Put prompts, replies, arguments and results in the spans.
                    default: false
                  headers:
                    type: object
                    additionalProperties:
                      type: object
                      properties:
                        env:
                          type: string
                          description: The name of an environment variable. Not in a cluster.
                        secretKeyRef:
                          type: object
                          properties:
                            name:
                              type: string
                              maxLength: 253
                              pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                            key:
                              type: string
                              maxLength: 253
                              pattern: ^[-._a-zA-Z0-9]+$
                          required:
                          - name
                          - key
                          description: >-
                            A Secret whose `aftermath.dev/allowed-hosts` annotation allows the server. Only
                            in a cluster.
                        command:
                          type: array
                          items:
                            type: string
                          description: >-
                            A program that prints the key, and is run again when the server refuses it.
                            Only for a model's `apiKey`.
                      description: Where the key is found. A Sweep never holds the key itself.
                      x-kubernetes-validations:
                      - rule: has(self.secretKeyRef) && !has(self.env)
                        message: "a cluster cannot read `env`; put the value in a Secret and write `{secretKeyRef: {name, key}}`"
                    description: Request headers by name, each with the source of its value.
                    maxProperties: 32
                required:
                - endpoint
                description: Where to send OpenTelemetry traces.
              workers:
                type: integer
                minimum: 1
                description: How many workers to start; 2 if left out.
                maximum: 1000
                default: 2
              suspend:
                type: boolean
                description: In a cluster, stop the pods and keep what is done.
              pods:
                type: object
                properties:
                  image:
                    type: string
                    description: >-
                      An image that the installation allows. If left out, the operator's at the time
                      that the Sweep first ran.
                  agentImage:
                    type: string
                    description: |-
                      The workers' image, if the Sweep has outside agents or worlds: one that holds their commands, and that the
                      installation allows. Aftermath adds itself to it.
                  resources:
                    type: object
                    properties:
                      requests:
                        type: object
                        additionalProperties:
                          description: An amount such as `2`, `500m` or `1Gi`.
                          x-kubernetes-int-or-string: true
                          pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                      limits:
                        type: object
                        additionalProperties:
                          description: An amount such as `2`, `500m` or `1Gi`.
                          x-kubernetes-int-or-string: true
                          pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                    description: For each worker.
                  coordinatorResources:
                    type: object
                    properties:
                      requests:
                        type: object
                        additionalProperties:
                          description: An amount such as `2`, `500m` or `1Gi`.
                          x-kubernetes-int-or-string: true
                          pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                      limits:
                        type: object
                        additionalProperties:
                          description: An amount such as `2`, `500m` or `1Gi`.
                          x-kubernetes-int-or-string: true
                          pattern: ^([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$
                    description: For the coordinator.
                  nodeSelector:
                    type: object
                    additionalProperties:
                      type: string
                  tolerations:
                    type: array
                    items:
                      description: A taint that the pods may run under.
                      type: object
                      properties:
                        key:
                          type: string
                        operator:
                          type: string
                          enum:
                          - Equal
                          - Exists
                        value:
                          type: string
                        effect:
                          type: string
                          enum:
                          - NoSchedule
                          - PreferNoSchedule
                          - NoExecute
                        tolerationSeconds:
                          type: integer
                  affinity:
                    type: object
                    description: As in a pod.
                    x-kubernetes-preserve-unknown-fields: true
                  labels:
                    type: object
                    additionalProperties:
                      type: string
                    description: With keys that the installation allows.
                  annotations:
                    type: object
                    additionalProperties:
                      type: string
                    description: With keys that the installation allows.
                  priorityClassName:
                    type: string
                    description: One that the installation allows.
                  serviceAccountName:
                    type: string
                    description: One that the installation allows. Its Kubernetes token is not mounted.
                  caBundle:
                    type: object
                    properties:
                      configMap:
                        type: string
                        maxLength: 253
                        pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                      key:
                        type: string
                    required:
                    - configMap
                    - key
                    description: Certificate authorities to trust beside the image's, in PEM.
                  terminationGracePeriodSeconds:
                    type: integer
                    minimum: 0
                    description: >-
                      How long a worker that is told to stop has to finish its trials and upload
                      them; 60 if left out.
                    maximum: 3600
                description: In a cluster, how the pods are run and placed.
              continueRun:
                type: string
                description: >-
                  In a cluster, a run of the same namespace to add to. If left out, a new Sweep
                  has a new run.
              retry:
                type: integer
                minimum: 0
                description: In a cluster, any new value starts the pods again, to try what errored.
                maximum: 4294967295
              activeDeadlineSeconds:
                type: integer
                minimum: 1
                description: >-
                  In a cluster, fail if the Sweep has not ended this long after it was created,
                  resumed or started again.
                maximum: 4294967295
              ttlSecondsAfterFinished:
                type: integer
                minimum: 0
                description: >-
                  In a cluster, delete the Sweep and its pods this long after it ends. Its run
                  stays.
                maximum: 4294967295
            description: "What to run: models, cases, conditions and seeds."
            x-kubernetes-validations:
            - rule: has(self.models) || has(self.agents)
              message: the Sweep has no models; list one under `models` or `agents`
            - rule: "!has(self.agents) || (has(self.pods) && has(self.pods.agentImage))"
              message: outside agents run in an image of your own; name it in `pods.agentImage`
            - rule: has(self.recovery) || has(self.reporting) || has(self.taxonomy)
              message: "the Sweep has no track; add `recovery: {}`, `reporting: {}` or `taxonomy: {}`"
            - rule: "!has(self.budget) || !has(self.models) || self.models.all(m, m.provider == 'reference' || has(m.price))"
              message: >-
                the budget cannot be kept unless every model has a `price`, with zeros if it is
                free
          status:
            type: object
            properties:
              phase:
                type: string
                enum:
                - Running
                - Suspended
                - Complete
                - Pending
                - Blocked
                - Incomplete
                - Failed
              message:
                type: string
                description: What the Sweep waits for, or why it stopped, with the remedy.
              conditions:
                type: array
                items:
                  type: object
                  properties:
                    type:
                      description: "`Accepted`, `Running`, `Suspended`, `Complete`, `Failed` or `Finished`; once a Sweep with gates has ended, also `Passed`."
                      type: string
                    status:
                      description: "`True` or `False`."
                      type: string
                    reason:
                      type: string
                    message:
                      type: string
                    observedGeneration:
                      type: integer
                    lastTransitionTime:
                      type: string
                  required:
                  - type
                  - status
                  - reason
                  - message
                  - observedGeneration
                  - lastTransitionTime
              observedGeneration:
                type: integer
                description: The generation of the spec that this status describes.
              observedRetry:
                type: string
                description: The value of the `aftermath.dev/retry` annotation that this status describes.
              image:
                type: string
                description: The image of the Sweep's pods. It stays when the operator is upgraded.
              run:
                type: string
                description: The run's address at the replay service.
              runName:
                type: string
                description: The run's name there.
              baseline:
                type: string
                description: The name of the run that `baseline.gates` compare it with.
              observedRuns:
                type: string
                description: >-
                  A digest of the `continueRun` and `baseline.run` for which those two were
                  chosen.
              startTime:
                type: string
                description: When it was created, resumed or started again. Its deadline counts from here.
              finishTime:
                type: string
                description: When it ended.
              report:
                type: string
                description: The address of the run's report on the results site.
              planned:
                type: integer
                minimum: 0
                description: Pairs and prompts that the Sweep asks for.
              done:
                type: integer
                minimum: 0
                description: Those finished without an error.
              errored:
                type: integer
                minimum: 0
                description: Those that failed for a reason that is not the agent's.
              reused:
                type: integer
                minimum: 0
                description: |-
                  Those done that were taken from a continued run, or from before this Sweep last ended. Until the end, the most
                  that may be.
              progress:
                type: string
                description: "`done/planned`."
              workers:
                type: integer
                minimum: 0
                description: Workers that have joined the coordinator.
              selector:
                type: string
                description: Selects their pods, for the scale subresource.
              spendUsd:
                type: number
                description: The run's cost in US dollars. Absent if the cost of any call is unknown.
              spend:
                type: string
                description: "`spendUsd`, for reading."
              headlines:
                type: array
                items:
                  description: A model's rates, pooled over conditions. A rate over nothing is absent.
                  type: object
                  properties:
                    model:
                      type: string
                    scripted:
                      type: boolean
                    crsr:
                      type: number
                    der:
                      type: number
                    falseSuccess:
                      type: number
                  required:
                  - model
                  - scripted
                description: Each model's rates once the sweep has ended, as many as fit in 4 KiB.
              scores:
                type: string
                description: The first few headlines, for reading.
              gates:
                type: string
                enum:
                - Passed
                - Tripped
                - Unjudged
                description: What the Sweep's `gates` made of it, once it has ended.
            description: What the operator last saw of the Sweep.
        x-kubernetes-validations:
        - rule: self.metadata.name.matches('^[a-z][-a-z0-9]{0,50}$')
          message: >-
            the name must start with a letter and have at most 51 lower-case letters,
            digits or `-`
