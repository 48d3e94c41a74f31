package changes

import (
	"github.com/tidwall/btree"

	"spotwatch/internal/spot"
)

// changeLog is this replica's copy of the log. Like the table, it holds only the last change of each spot.
type changeLog struct {
	head spot.Position
	// pastEpochs gives the last number of each epoch that leads up to the head's.
	pastEpochs map[[16]byte]int64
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
func (l *changeLog) passedThrough(p spot.Position) bool {
	last, known := l.pastEpochs[p.Epoch]
	return p.Seq <= l.head.Seq && (p.Epoch == l.head.Epoch || known && p.Seq <= last)
}
