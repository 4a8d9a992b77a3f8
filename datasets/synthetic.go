package datasets

import (
	"math/rand/v2"
	"strconv"

	"example.com/kge/graph"
	"example.com/kge/rdf"
)

// SyntheticNamespace starts the IRIs of the built-in graph.
const SyntheticNamespace = "https://example.org/"

// world makes the built-in graph: synthetic people, with the places, employers and papers that tie
// them together. Most links stay within a city or a field, which is what a model can learn. Some
// that the ontology entails are stated and others are not, which leaves rules something to add.
type world struct {
	terms   *graph.Dict
	triples []graph.Triple
	random  *rand.Rand
}

const (
	countries              = 8
	citiesInCountry        = 6
	organizationsInCity    = 4
	peopleInOrganization   = 10
	fields                 = 24
	papersOfOrganization   = 5
	organizationsInCountry = citiesInCountry * organizationsInCity
	organizations          = countries * organizationsInCountry
)

// synthesize returns the same graph every time.
func synthesize(terms *graph.Dict) []graph.Triple {
	w := &world{terms: terms, random: rand.New(rand.NewPCG(1, 2))}
	w.ontology()
	w.places()
	for organization := range organizations {
		w.organization(organization)
	}
	return w.triples
}

func (w *world) state(head, relation, tail string) {
	id := func(name string) graph.ID {
		if !rdf.IsIRI(name) {
			name = SyntheticNamespace + name
		}
		return w.terms.Intern(graph.Name, name)
	}
	w.triples = append(w.triples, graph.Triple{Head: id(head), Relation: id(relation), Tail: id(tail)})
}

// chance is true in so many cases of a hundred.
func (w *world) chance(percent int) bool { return w.random.IntN(100) < percent }

// stateWithReverse also states, half of the time, the reverse link that the ontology entails.
func (w *world) stateWithReverse(head, relation, tail, reverse string) {
	if w.state(head, relation, tail); w.chance(50) {
		w.state(tail, reverse, head)
	}
}

func numbered(kind string, n int) string { return kind + strconv.Itoa(n+1) }

func (w *world) ontology() {
	for _, c := range [][2]string{
		{"Researcher", "Person"}, {"Engineer", "Person"}, {"University", "Organization"}, {"Company", "Organization"},
		{"Person", "Agent"}, {"Organization", "Agent"}, {"City", "Place"}, {"Country", "Place"},
	} {
		w.state(c[0], rdf.RDFS+"subClassOf", c[1])
	}
	for _, p := range [][3]string{
		{"worksFor", "Person", "Organization"}, {"livesIn", "Person", "City"}, {"citizenOf", "Person", "Country"},
		{"basedIn", "Organization", "City"}, {"cityOf", "City", "Country"}, {"authorOf", "Person", "Paper"}, {"about", "Paper", "Field"},
	} {
		w.state(p[0], rdf.RDFS+"domain", p[1])
		w.state(p[0], rdf.RDFS+"range", p[2])
	}
	w.state("leads", rdf.RDFS+"subPropertyOf", "worksFor")
	w.state("marriedTo", rdf.RDFS+"subPropertyOf", "knows")
	w.state("employs", rdf.OWL+"inverseOf", "worksFor")
	w.state("writtenBy", rdf.OWL+"inverseOf", "authorOf")
	for _, p := range []string{"knows", "marriedTo", "borders"} {
		w.state(p, rdf.RDF+"type", rdf.OWL+"SymmetricProperty")
	}
}

func (w *world) places() {
	for country := range countries {
		name := numbered("country", country)
		w.stateWithReverse(name, "borders", numbered("country", (country+1)%countries), "borders")
		w.state(name, "hasLanguage", numbered("language", country))
		for city := range citiesInCountry {
			w.state(numbered("city", country*citiesInCountry+city), "cityOf", name)
		}
	}
}

func (w *world) organization(n int) {
	name, city, country := numbered("organization", n), numbered("city", n/organizationsInCity), n/organizationsInCountry
	field := numbered("field", w.random.IntN(fields))
	class, staff := "Company", "Engineer"
	if n%2 == 0 {
		class, staff = "University", "Researcher"
	}
	w.state(name, rdf.RDF+"type", class)
	w.state(name, "basedIn", city)
	w.state(name, "activeIn", field)
	member := func(i int) string { return numbered("person", n*peopleInOrganization+i%peopleInOrganization) }
	for i := range peopleInOrganization {
		person := member(i)
		if i == 0 {
			w.state(person, "leads", name)
		} else {
			w.stateWithReverse(person, "worksFor", name, "employs")
		}
		if w.chance(30) {
			w.state(person, rdf.RDF+"type", staff)
		}
		home := country
		if w.chance(5) {
			home = w.random.IntN(countries)
		}
		w.state(person, "livesIn", city)
		w.state(person, "citizenOf", numbered("country", home))
		w.state(person, "speaks", numbered("language", home))
		w.state(person, "expertIn", field)
		w.stateWithReverse(person, "knows", member(i+1+w.random.IntN(3)), "knows")
		if i%2 == 0 && w.chance(30) {
			w.stateWithReverse(person, "marriedTo", member(i+1), "marriedTo")
		}
	}
	for i := range papersOfOrganization {
		paper := numbered("paper", n*papersOfOrganization+i)
		w.state(paper, "about", field)
		w.state(paper, "publishedBy", name)
		for _, author := range w.random.Perm(peopleInOrganization)[:3] {
			w.stateWithReverse(member(author), "authorOf", paper, "writtenBy")
		}
		if i > 0 {
			w.state(paper, "cites", numbered("paper", n*papersOfOrganization+w.random.IntN(i)))
		}
	}
}
