<!DOCTYPE d [<!ENTITY e "&#60;b&#62;bold&#60;/b&#62;">]>
<d><title>Bees</title><p>&e; bees make <b>honey</b></p><p kind="a
b">wax and honey</p></d>
