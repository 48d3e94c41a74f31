//go:build !linux

package launch

import (
	"os/exec"
	"syscall"
)

// EndWithParent needs Linux. Elsewhere, cmd shares our process group and so at least gets our Ctrl-C.
func EndWithParent(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{}
}
