apiVersion: v2
name: agentui-webhook
description: Rejects a bad AgentUI when it is written, and fills in its defaults
type: application
version: 0.1.0
appVersion: "0.1.0"
# ValidatingAdmissionPolicy and match conditions are stable from 1.30.
kubeVersion: ">=1.30.0-0"
