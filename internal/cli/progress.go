package cli

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const progressBarSteps = 1000

// progressBar is drawn on standard error, if that is a terminal. A bar that cannot be drawn is no reason to stop.
type progressBar struct{ bar *progressbar.ProgressBar }

func newProgressBar(description string) progressBar {
	return progressBar{progressbar.NewOptions(progressBarSteps, progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd()))), progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionSetDescription(description), progressbar.OptionThrottle(100*time.Millisecond))}
}

// set shows a share from 0 to 1. It stops a step short, since the library cannot clear a finished bar.
func (p progressBar) set(share float64) { _ = p.bar.Set(int(share * (progressBarSteps - 1))) }

func (p progressBar) clear() { _ = p.bar.Clear() }
