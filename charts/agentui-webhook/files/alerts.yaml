# A rule file for Prometheus. The first alert needs the apiserver's own metrics.
groups:
  - name: agentui-webhook
    rules:
      # Failing open and failing closed have a counter each, and a series first appears at its first failure.
      # A series is new only if its apiserver was scraped before without it. A missed scrape does not make it so.
      - alert: AgentUIWebhookUnreachable
        expr: >-
          sum(
            increase(apiserver_admission_webhook_fail_open_count{name="validate.agentuis.agentprimitives.authzed.com"}[10m]) > 0
            or increase(apiserver_admission_webhook_rejection_count{name="validate.agentuis.agentprimitives.authzed.com", error_type="calling_webhook_error"}[10m]) > 0
            or (
              (apiserver_admission_webhook_fail_open_count{name="validate.agentuis.agentprimitives.authzed.com"}
                unless last_over_time(apiserver_admission_webhook_fail_open_count[5m] offset 10m))
              or (apiserver_admission_webhook_rejection_count{name="validate.agentuis.agentprimitives.authzed.com", error_type="calling_webhook_error"}
                unless last_over_time(apiserver_admission_webhook_rejection_count[5m] offset 10m))
            ) and on (job, instance) max_over_time(up[5m] offset 10m) == 1
          )
        labels: {severity: critical}
        annotations: {summary: "The apiserver cannot call the webhook, so writes of AgentUIs fail or pass unchecked."}
      # Renewal is due with a third of the lifetime left, however long that is.
      - alert: AgentUICertificateRenewalStuck
        expr: >-
          agentui_certificate_expiry_timestamp_seconds > 0 and
          agentui_certificate_expiry_timestamp_seconds - time()
            < (agentui_certificate_expiry_timestamp_seconds - agentui_certificate_start_timestamp_seconds) / 6
        for: 5m
        labels: {severity: warning}
        annotations: {summary: The certificate being served has less than a sixth of its lifetime left.}
      - alert: AgentUICertificateUnusable
        expr: agentui_certificate_unusable > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "A new certificate cannot be loaded, renewed or published. The log says why."}
      # The webhook exports this series from its start, at 0.
      - alert: AgentUIWebhookBug
        expr: increase(agentui_findings_total{code="internal-error"}[1h]) > 0
        labels: {severity: warning}
        annotations: {summary: The webhook failed while it checked a page.}
      - alert: AgentUINamespaceGivenUp
        expr: agentui_namespaces_given_up > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "A namespace is too large for the cache, so its bundles are not checked. The log names it."}
      # The observer puts back a status less and less often, and in the end every 10 minutes.
      - alert: AgentUIStatusFight
        expr: increase(agentui_status_conflicts_total[15m]) > 0
        for: 30m
        labels: {severity: warning}
        annotations: {summary: "The observer keeps rewriting status. If the platform's controller runs, set observer.readOnly."}
      - alert: AgentUIWaiverEndsSoon
        expr: min(agentui_next_waiver_end_timestamp_seconds) - time() < 7 * 24 * 3600
        labels: {severity: info}
        annotations: {summary: "A waiver ends within a week. Its page must be fixed by then, or its edits are denied."}
