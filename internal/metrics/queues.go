package metrics

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

// QueueReader tells report how many spots wait in each moderation queue, and for how long the oldest has.
type QueueReader func(report func(queue string, length int, age time.Duration))

var (
	queueLength = prometheus.NewDesc("spotwatch_moderation_queue_length", "Spots that wait for a moderator.", []string{"queue"}, nil)
	queueAge    = prometheus.NewDesc("spotwatch_moderation_queue_age_seconds", "How long the oldest of them has waited.", []string{"queue"}, nil)
)

// WatchQueues has read called at each scrape.
func (m *Metrics) WatchQueues(read QueueReader) { m.registry.MustRegister(read) }

// Describe is part of prometheus.Collector.
func (QueueReader) Describe(out chan<- *prometheus.Desc) {
	out <- queueLength
	out <- queueAge
}

// Collect is part of prometheus.Collector.
func (read QueueReader) Collect(out chan<- prometheus.Metric) {
	read(func(queue string, length int, age time.Duration) {
		out <- prometheus.MustNewConstMetric(queueLength, prometheus.GaugeValue, float64(length), queue)
		out <- prometheus.MustNewConstMetric(queueAge, prometheus.GaugeValue, age.Seconds(), queue)
	})
}
