func.func @broken() -> index {
  return %missing : index
}
