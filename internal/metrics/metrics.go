// Package metrics counts what the server does, for Prometheus. No label ever holds anything that a client sent.
package metrics

import (
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// Metrics is one server's counters.
type Metrics struct {
	registry *prometheus.Registry
	factory  promauto.Factory

	requests       *prometheus.CounterVec
	requestSeconds *prometheus.HistogramVec
	refusals       *prometheus.CounterVec
	fallbacks      prometheus.Counter
	batchSizes     prometheus.Histogram
	upstream       *prometheus.HistogramVec
	deliveries     *prometheus.CounterVec
}

// New starts every counter at zero.
func New() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	factory := promauto.With(prometheus.WrapRegistererWithPrefix("spotwatch_", registry))
	return &Metrics{
		registry: registry,
		factory:  factory,
		requests: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "http_requests_total", Help: "Requests answered.",
		}, []string{"method", "route", "status"}),
		requestSeconds: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: "http_request_duration_seconds", Help: "Time to answer a request.", Buckets: prometheus.ExponentialBuckets(0.001, 4, 8),
		}, []string{"route"}),
		refusals: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "ratelimit_refusals_total", Help: "Requests refused, by policy.",
		}, []string{"policy"}),
		fallbacks: factory.NewCounter(prometheus.CounterOpts{
			Name: "ratelimit_fallback_total", Help: "Requests judged in memory because Postgres did not answer.",
		}),
		batchSizes: factory.NewHistogram(prometheus.HistogramOpts{
			Name: "ratelimit_batch_size", Help: "Requests judged by one statement.", Buckets: prometheus.ExponentialBuckets(1, 2, 10),
		}),
		deliveries: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "deliveries_total", Help: "Attempts to send a webhook or a push.",
		}, []string{"channel", "outcome"}),
		upstream: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: "upstream_call_duration_seconds", Help: "Calls to the geocoder and the router.",
		}, []string{"service", "outcome"}),
	}
}

// Handler serves the metrics.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

// Gauge adds a value that is read at each scrape.
func (m *Metrics) Gauge(name, help string, read func() float64) {
	m.factory.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, read)
}

// Request counts one answered request. route is its pattern, not its path.
func (m *Metrics) Request(method, route string, status int, took time.Duration) {
	m.requests.WithLabelValues(method, route, strconv.Itoa(status)).Inc()
	m.requestSeconds.WithLabelValues(route).Observe(took.Seconds())
}

// Refusal counts one request that policy refused.
func (m *Metrics) Refusal(policy string) { m.refusals.WithLabelValues(policy).Inc() }

// Fallback counts one request that the limiter judged without Postgres.
func (m *Metrics) Fallback() { m.fallbacks.Inc() }

// Batch counts one statement of the limiter.
func (m *Metrics) Batch(size int) { m.batchSizes.Observe(float64(size)) }

// Delivery counts one attempt to send a webhook or a push.
func (m *Metrics) Delivery(channel, outcome string) {
	m.deliveries.WithLabelValues(channel, outcome).Inc()
}

// UpstreamCall counts one call to a geocoder or router.
func (m *Metrics) UpstreamCall(service, outcome string, took time.Duration) {
	m.upstream.WithLabelValues(service, outcome).Observe(took.Seconds())
}
