package sample

// topic is an information need, and the text that articles near it are made of.
type topic struct {
	id, title, description string
	articleTitles          [articlesPerTopic]string
	headings, sentences    []string
}

var topics = []topic{
	{
		id: "101", title: "sourdough starter care",
		description:   "How is a sourdough starter fed and kept healthy?",
		articleTitles: [...]string{"A year with one jar", "Bread at home", "The weekend baker", "Flour and patience", "A village mill", "Kitchens of the north"},
		headings:      []string{"Feeding the starter", "Signs of a healthy starter", "Resting a sourdough culture"},
		sentences: []string{
			"A sourdough starter wants equal weights of flour and water once a day.",
			"A healthy starter doubles within six hours of a feed.",
			"In the fridge a culture can wait a week between feeds.",
			"Grey liquid on top means that the starter is hungry, not dead.",
			"Rye flour wakes a slow sourdough faster than white flour does.",
			"Pink streaks or mould are the sign to throw the jar out.",
			"Warmth favours the yeast, and a cool shelf makes the loaf more sour.",
			"With a little care a starter outlives its jar.",
		},
	},
	{
		id: "102", title: "keeping bees in the city",
		description:   "What does it take to keep honey bees on a city roof or in a small garden?",
		articleTitles: [...]string{"Hives above the street", "Honey from the car park", "Roof gardens", "A season outdoors", "Wild corners of town", "Allotment diary"},
		headings:      []string{"Placing a hive", "Bees and the neighbours", "Forage in the city"},
		sentences: []string{
			"A city hive needs shelter from the wind and a clear flight path.",
			"Bees find water wherever they can, so give them a dish before they find a pool.",
			"Lime trees along the streets yield most of the summer honey.",
			"A screen two metres high lifts the bees above the heads of neighbours.",
			"Weekly inspections in spring keep a colony from swarming.",
			"Too many hives in one district leave little forage for wild bees.",
			"Keeping bees on a roof means carrying every full box down the stairs.",
			"A gentle queen matters more in the city than a productive one.",
		},
	},
	{
		id: "103", title: "heat pump versus gas boiler",
		description:   "How do heat pumps and gas boilers compare in cost and comfort?",
		articleTitles: [...]string{"Two ways to warm a house", "Our first electric winter", "Old houses, new pipes", "Reading the meter", "A draughty cottage", "Notes on renovation"},
		headings:      []string{"Running costs", "Heat pump or boiler", "Radiators and flow temperature"},
		sentences: []string{
			"A heat pump moves about three units of heat for each unit of electricity.",
			"A gas boiler costs less to install and heats a cold house faster.",
			"Cooler water in the pipes calls for larger radiators.",
			"Which is cheaper to run depends on the price of gas against that of power.",
			"The pump works best when it runs gently all day.",
			"Unlike a combination boiler, a heat pump needs a tank for hot water.",
			"On the coldest nights the pump loses some of its advantage.",
			"Insulation lowers the bill with either system.",
		},
	},
	{
		id: "104", title: "steel or carbon bicycle frames",
		description:   "How do steel and carbon frames differ in weight, comfort and repair?",
		articleTitles: [...]string{"What a frame is made of", "The long-distance bicycle", "In the workshop", "Riding to work", "Over the pass", "A week on gravel"},
		headings:      []string{"Steel against carbon", "Repairing a frame", "Weight and stiffness"},
		sentences: []string{
			"A carbon frame weighs about half as much as a steel one.",
			"Steel bends before it breaks, while carbon can hide a crack.",
			"Almost any welder can mend a steel bicycle far from home.",
			"Layers of fibre let the maker stiffen one part of the frame and soften another.",
			"Rust is the slow enemy of steel tubes.",
			"Tyres change the comfort of a ride more than the frame does.",
			"A rack or a clamp can crush a thin carbon tube.",
			"For the same money, the steel bicycle comes with better wheels.",
		},
	},
}

// asides are about no topic, though some share a word with one.
var asides = topic{
	headings: []string{"Some history", "The weather that year", "People we met", "What it cost"},
	sentences: []string{
		"The city was quiet that morning, and the market opened late.",
		"We kept notes in a small book with a steel clasp.",
		"It rained for most of the month, and the heat came only in August.",
		"The neighbours had their own opinions, as neighbours do.",
		"Nobody could remember who had first thought of it.",
		"The old photographs hang in frames by the door.",
		"Lunch was soup for a starter and little else.",
		"Much of the work was waiting, and some of it was keeping accounts.",
	},
}
