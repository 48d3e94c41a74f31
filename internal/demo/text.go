package demo

import (
	"math/rand/v2"
	"strings"

	"spotwatch/internal/spot"
)

// danger is one kind of trouble, and the ways people put it.
type danger struct {
	category                 spot.Category
	minSeverity, maxSeverity int
	headlines, accounts      []string
}

var dangers = []danger{
	{"robbery", 1, 4, list("Phone snatching|Robbery|Muggings|Bag snatching|Pickpockets|Armed robbery|Car break-ins"),
		list("Phones are grabbed through open windows in the jam|A trader was robbed of the day's takings|" +
			"Thieves wait in the drainage channel and jump out at walkers|Bags are cut open in the crowd|" +
			"Two students lost their laptops|Drivers who stop for a fake puncture are robbed|" +
			"A mobile money kiosk was emptied at closing time")},
	{"boda_gang", 2, 4, list("Boda gang|Riders snatching bags|Fake boda riders|Motorcycle ambush"),
		list("Riders in pairs follow passengers from the bank|A passenger was taken off the main road and beaten|" +
			"Motorcycles without plates circle and block the way|A handbag was pulled from a moving motorcycle")},
	{"other", 1, 3, list("Feels unsafe|No street lights|Open manhole|Harassment|Stone throwing|Flooded crossing"),
		list("The lamps have been broken for months|Groups loiter and demand money to pass|" +
			"Tall grass hides the path from the houses|Stones are thrown at windscreens|The cover of the drain is missing")},
	{"stabbing", 3, 5, list("Stabbing|Knife attack|Panga attack|Iron bar attack"),
		list("A guard was cut on the arm on the way home|Someone who refused to hand over a wallet was stabbed|" +
			"Attackers with machetes came out of an unfinished building")},
	{"mob_action", 2, 5, list("Mob action|Crowd violence|Mob beating"),
		list("A crowd turned on a suspected thief|A quarrel after a collision grew into a riot|" +
			"Vehicles were burnt before the police arrived")},
	{"kidnapping", 3, 5, list("Abduction|Attempted kidnapping|Fake taxi"),
		list("A van with tinted windows offers lifts|Passengers were locked in and driven away|" +
			"A ransom was demanded the following morning")},
	{"murder", 5, 5, list("Killing|Fatal attack|Body found"),
		list("A rider was killed and the motorcycle taken|Residents found a body at dawn|" +
			"A shopkeeper died after an ambush")},
}

var (
	landmarks = list("Road|Stage|Junction|Market|Lane|Roundabout|Bridge|Trading Centre|Close|Swamp|Bypass|Taxi Park|" +
		"Flyover|Footpath|Railway Crossing|Primary School|Playground|Channel|Avenue|Petrol Station|Estate|Arcade|" +
		"Quarry|Clinic|Crescent|Underpass|Hostel|Water Tank|Car Wash|Landing Site|Sawmill|Cemetery")
	quarters  = list("Zone|Hill|Central|East|West|North|South|Valley|Village|Parish")
	relations = list("near|at|behind|opposite|below|past|outside")
	advice    = list("Keep your phone out of sight|Walk in a group|Use the main road instead|Keep windows up and doors locked|" +
		"The nearest police post closes early|Neighbours have started a patrol|Take a rider you know|" +
		"It is worse when the power is off|Shops nearby will let you wait inside|This is the third time this month")
	hours = map[spot.TimeOfDay][]string{
		spot.Day:     list("in the morning rush|around lunchtime|on market days|when schools close"),
		spot.Night:   list("after dark|after 10 pm|around midnight|before dawn|when the bars close"),
		spot.AnyTime: list("at any hour|at weekends|when it rains|at the end of the month"),
	}

	prefixes = list("Ka|Ki|Bu|Na|Mu|Lu|Ma|Nya|Kya|Wa|Ru|Se|Ko|Ba|A|O|Nam|Bwe|Ga|To|Mi|Ze|Di|Pa|Lo|E|Nge|Ju|Ha|I")
	onsets   = list("k|m|b|l|g|n|t|s|w|r|y|ng|nd|mb|z|d|j|ny|p|nt|kw|bw|gg|ns|ky|f|v|nj|mp|ch|sh|lw|tt|h")
	vowels   = list("a|e|o|i|u|a|aa|ee")
)

func list(text string) []string { return strings.Split(text, "|") }

func sentences(parts ...string) string { return strings.TrimSpace(strings.Join(parts, " ")) }

// namesInUse is how many invented names there are to draw from.
const namesInUse = 60_000

// name invents the name of a place. A rank always spells the same name, so the common ones recur.
func (g generator) name() string { return spell(g.skewed(namesInUse)) }

func spell(rank int) string {
	g := generator{rand.New(rand.NewPCG(uint64(rank), 1))}
	parts := []string{pick(g, prefixes)}
	for range 2 + g.IntN(5)/3 {
		parts = append(parts, pick(g, onsets), pick(g, vowels))
	}
	return strings.Join(parts, "")
}

func (g generator) areaName() string {
	name := spell(g.IntN(namesInUse))
	if g.chance(0.25) {
		name += " " + pick(g, quarters)
	}
	return name
}

func (g generator) landmark() string { return g.name() + " " + pick(g, landmarks) }

func (g generator) title(areaName string, d danger) string {
	switch g.IntN(8) {
	case 0, 1:
		return g.landmark()
	case 2:
		return areaName + " " + pick(g, landmarks)
	case 3:
		return g.landmark() + ", " + areaName
	case 4:
		return g.name() + "-" + g.landmark()
	case 5:
		return pick(g, d.headlines) + " in " + areaName
	default:
		return pick(g, d.headlines) + " " + pick(g, relations) + " " + g.landmark()
	}
}

func (g generator) description(d danger, when spot.TimeOfDay) string {
	parts := []string{pick(g, d.accounts) + "."}
	if g.chance(0.6) {
		parts = append(parts, "Take most care "+pick(g, relations)+" "+g.landmark()+" "+pick(g, hours[when])+".")
	}
	if g.chance(0.3) {
		parts = append(parts, "They escape towards "+g.name()+".")
	}
	if g.chance(0.5) {
		parts = append(parts, pick(g, advice)+".")
	}
	return sentences(parts...)
}
