<page>Parking fines</page>
