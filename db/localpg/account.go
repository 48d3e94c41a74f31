package localpg

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"os/user"
	"runtime"
	"strconv"
	"syscall"
)

// account is the system user that Postgres runs as.
type account struct {
	uid, gid int
}

func caller() account { return account{os.Geteuid(), os.Getegid()} }

// accountFor returns the account that should run Postgres, which is the caller's own. Postgres refuses to run as root,
// so for root it is the owner of the first of paths that root does not own, or else a known unprivileged account.
func accountFor(paths ...string) (account, error) {
	if os.Geteuid() != 0 {
		return caller(), nil
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && ownerOf(info).uid != 0 {
			return ownerOf(info), nil
		}
	}
	for _, name := range []string{"spotwatch", "postgres", "nobody"} {
		if found, err := user.Lookup(name); err == nil {
			uid, uidErr := strconv.Atoi(found.Uid)
			gid, gidErr := strconv.Atoi(found.Gid)
			return account{uid, gid}, errors.Join(uidErr, gidErr)
		}
	}
	return account{}, errors.New("root cannot run Postgres: add an account for it with `useradd --system spotwatch`")
}

func ownerOf(info fs.FileInfo) account {
	stat := info.Sys().(*syscall.Stat_t)
	return account{int(stat.Uid), int(stat.Gid)}
}

func (a account) isOtherUser() bool { return a.uid != os.Geteuid() }

func (a account) chown(path string) error {
	if !a.isOtherUser() {
		return nil
	}
	return os.Lchown(path, a.uid, a.gid)
}

// command prepares a program to run as the account. It gets a session of its own, so that Ctrl-C reaches it only
// through us, and none of the caller's locale, PG* settings or secrets.
func (a account) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = "/"
	cmd.Env = []string{"LC_ALL=C", "TZ=UTC", "PATH=" + os.Getenv("PATH"), "LD_LIBRARY_PATH=" + os.Getenv("LD_LIBRARY_PATH")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if a.isOtherUser() {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: uint32(a.uid), Gid: uint32(a.gid)}
	}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}

// setDataDir gives cmd the open folder as its data directory. Another user may have no right to enter the
// folders above it, such as /root. Linux lets it go in through the descriptor, so none of them has to be opened up.
func (a account) setDataDir(cmd *exec.Cmd, folder *os.File) {
	path := folder.Name()
	if a.isOtherUser() && runtime.GOOS == "linux" {
		path = "/proc/self/fd/3"
	}
	cmd.ExtraFiles = []*os.File{folder}
	cmd.Args = append(cmd.Args, "-D", path)
}
