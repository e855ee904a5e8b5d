fn main() -> std::process::ExitCode {
    agentui_webhook::run()
}
