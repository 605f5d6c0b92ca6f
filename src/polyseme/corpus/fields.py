"""Naming the field of a corpus from its most particular words."""

from collections.abc import Sequence

import numpy as np

from polyseme.atoms.space import Space
from polyseme.engine.linalg import unit
from polyseme.entries import Floats

UNKNOWN = "general"
_TERMS = 150

_FIELDS = """
accounting: ledger audit depreciation receivable liabilities
agriculture: crop farming livestock harvest fertilizer
anatomy: muscle bone nerve artery ligament
anthropology: kinship tribe ritual ethnography culture
archaeology: excavation artifact pottery burial prehistoric
architecture: facade vault arch building cornice
art: painting canvas sculpture portrait gallery
astronomy: galaxy telescope orbit planet nebula
aviation: aircraft pilot runway altitude cockpit
banking: loan deposit mortgage credit lender
beekeeping: hive bee honey pollen nectar
biochemistry: enzyme protein peptide substrate metabolism
biology: cell organism species tissue evolution
botany: plant leaf petal stamen seed
brewing: beer malt hops yeast fermentation
business: management customer strategy company revenue
chemistry: molecule reaction solvent acid compound
chess: pawn rook checkmate gambit bishop
computer graphics: rendering shader texture pixel polygon
computer networking: router packet protocol tcp ethernet
computing: software computer program file memory processor code interface
construction: concrete scaffold contractor masonry beam
cooking: recipe sauce simmer dough oven
cryptography: cipher encryption key hash authentication
dance: ballet choreography dancer waltz tango
databases: sql query table schema transaction
dentistry: tooth gum enamel molar dental
ecology: habitat ecosystem biodiversity wetland conservation
economics: inflation demand market monetary unemployment
education: student teacher curriculum classroom assessment
electronics: circuit voltage transistor resistor capacitor
energy: turbine grid electricity solar fuel
fashion: garment dress designer clothing couture
film: camera director scene screenplay cinema
finance: bond equity portfolio investor dividend
fishing: bait lure rod reel trout
forestry: timber forest logging pine woodland
games: player dice card score gameplay
gardening: soil mulch compost prune seedling
genetics: gene chromosome allele mutation genome
geography: region terrain river map latitude
geology: rock sediment mineral fault volcanic
history: empire century dynasty revolution medieval
horse riding: horse saddle bridle rein trot
insurance: premium claim insurer deductible coverage
journalism: newspaper reporter editor headline press
law: court statute contract liability plaintiff license rights
linguistics: syntax phoneme verb grammar dialect
literature: novel poem narrator verse author
logistics: freight shipment warehouse cargo inventory
machine learning: classifier neural training dataset algorithm
manufacturing: machining factory assembly welding tooling
marketing: advertising brand campaign consumer promotion
mathematics: theorem equation algebra polynomial proof
mechanical engineering: gear shaft bearing torque valve
medicine: patient disease diagnosis symptom treatment
meteorology: storm cloud humidity forecast precipitation
military: army troops weapon combat battalion
mining: ore mine coal drilling quarry
motor vehicles: car engine brake clutch tire
music: chord melody rhythm tempo harmony
neuroscience: neuron cortex synapse brain axon
nutrition: diet vitamin calorie protein nutrient
optics: lens wavelength laser refraction beam
pharmacology: drug dose tablet receptor toxicity
philosophy: ethics metaphysics reason epistemology morality
photography: exposure aperture shutter lens camera
physics: particle quantum momentum energy electron
politics: election parliament government vote party
psychology: cognition behavior emotion personality anxiety
railways: train locomotive track rail station
real estate: property tenant lease landlord mortgage
religion: god prayer church scripture faith
sailing: sail mast hull boat anchor
sociology: society inequality class community norms
sports: team match player referee goal
statistics: variance regression sample probability estimate
taxation: tax deduction income taxpayer exemption
telecommunications: antenna signal bandwidth wireless frequency
textiles: yarn fabric stitch weave knitting
theatre: stage actor play rehearsal audience
typography: font typeface glyph serif printing
winemaking: wine grape vineyard vintage tannin
woodworking: wood chisel lumber joinery plywood
zoology: animal mammal bird insect predator
"""
_CUES = dict(line.split(": ") for line in _FIELDS.strip().splitlines())


def infer_field(terms: Sequence[str], english: Space) -> str:
    """The field whose typical words lie nearest to the first terms, in the English vectors."""
    words = _vectors([word for term in terms[:_TERMS] for word in term.split()], english)
    if not len(words):
        return UNKNOWN
    votes = field_votes(words, field_centres(english))
    return list(_CUES)[int(votes.argmax())] if votes.any() else UNKNOWN


def field_votes(words: Floats, centres: Floats) -> Floats:
    """[field]. Squares let a few telling words outweigh many that are vaguely near every field."""
    return (np.maximum(words @ centres.T, 0) ** 2).sum(0)


def field_centres(english: Space) -> Floats:
    """[field, dimension], of length 1."""
    return unit(np.stack([centre(cues.split(), english) for cues in _CUES.values()]))


def centre(words: list[str], english: Space) -> Floats:
    return _vectors(words, english).sum(0)


def _vectors(words: list[str], english: Space) -> Floats:
    rows = [english.rows[word] for word in words if word in english.rows]
    if not rows:
        return np.zeros((0, len(english.mean)), np.float32)
    return unit(english.vectors[np.array(rows)])
