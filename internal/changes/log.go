package changes

import (
	"slices"

	"github.com/tidwall/btree"

	"spotwatch/internal/spot"
)

// changeLog is this replica's copy of the log. Like the table, it holds only the last change of each spot.
type changeLog struct {
	head spot.LogPosition
	// pastEpochs has the end of each epoch that leads up to the head's.
	pastEpochs []spot.LogPosition
	spotAt     btree.Map[int64, int64] // spot ids by seq
	seqOf      map[int64]int64
}

func (l *changeLog) record(changes []spot.Change) {
	for _, change := range changes {
		if earlier, ok := l.seqOf[change.SpotID]; ok {
			l.spotAt.Delete(earlier)
		}
		l.seqOf[change.SpotID] = change.Seq
		l.spotAt.Set(change.Seq, change.SpotID)
	}
}

// passedThrough reports whether p is part of the history that led to the head.
func (l *changeLog) passedThrough(p spot.LogPosition) bool {
	leadsTo := func(end spot.LogPosition) bool { return p.Epoch == end.Epoch && p.Seq <= end.Seq }
	return leadsTo(l.head) || p.Seq <= l.head.Seq && slices.ContainsFunc(l.pastEpochs, leadsTo)
}
