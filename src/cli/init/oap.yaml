# This file makes the folder an agent. The agent's name and description come from its class.
oapFormatVersion: "1"
agent: {version: "0.1.0"}
