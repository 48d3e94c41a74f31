package launch

import (
	"os/exec"
	"syscall"
)

// EndWithParent has cmd told to stop if this process is killed.
func EndWithParent(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
}
