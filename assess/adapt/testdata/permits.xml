<page>Parking permits</page>
